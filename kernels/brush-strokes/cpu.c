/* Strokes are made a vector at a time, and laid one at a time on a tile's coat.
 * Each stage gathers the lanes that are left for the next, so that few idle.
 * Cost for a pixel: about 170 operations for each stroke that shows in it. */
#include "brush-strokes/formulas.h"
#include "common/cpu/rows.h"

#define WIDTH 512
#define HEIGHT 256
#define MIN_SIDE 128
#define ROW_VECTORS (WIDTH / LS_LANES)
/* How many vectors of a stroke go through each of its formulas together. Loops that are short let
 * the processor overlap their turns. */
#define BATCH 32

typedef struct
{
  LsStrokePlace place;
  LsGrain grain;
  int index; /* in the tile */
} Dab;

typedef struct
{
  LsCoat coats[HEIGHT * ROW_VECTORS];
  LsFloats teeth[HEIGHT * ROW_VECTORS];
  Dab dabs[BATCH + ROW_VECTORS];
  LsStart starts; /* that wait for a full vector */
  int waiting;
  bool touched[HEIGHT]; /* whether a row's coats and teeth are set */
  const LsPlane *in;
  LsLayer layer;
  LsRect rect;
  int row_vectors;
} Tile;

/* A tile makes again the strokes that it shares with its neighbours, so long ones need a large
 * tile. A small one stays in the cache. */
static LsTiling
tiling (const LsWork *work)
{
  float reach = ((const LsLayer *) work->settings)->reach;
  int width = reach < 25 ? MIN_SIDE : reach < 80 ? WIDTH / 2 : WIDTH;

  return (LsTiling){ width, reach < 50 ? MIN_SIDE : HEIGHT, sizeof (Tile), MIN_SIDE };
}

static void
touch_row (Tile *tile, int row)
{
  tile->touched[row] = true;
  for (int i = 0; i * LS_LANES < tile->rect.width; i++)
    {
      tile->coats[row * tile->row_vectors + i] = ls_no_coat ();
      if (tile->layer.marks.brush.tooth > 0)
        tile->teeth[row * tile->row_vectors + i] =
            ls_tooth_at (tile->rect.x + i * LS_LANES, tile->rect.y + row, &tile->layer.marks);
    }
}

LS_NOINLINE void
lay_dabs (Tile *tile, const LsStroke *restrict stroke, int count)
{
  const LsMarks marks = tile->layer.marks;

  for (Dab *dab = tile->dabs; dab < tile->dabs + count; dab++)
    dab->grain = ls_stroke_grain (stroke, dab->place, &marks);
  for (Dab *dab = tile->dabs; dab < tile->dabs + count; dab++)
    ls_lay_stroke (&tile->coats[dab->index], stroke, dab->place, dab->grain,
                   marks.brush.tooth > 0 ? tile->teeth[dab->index] : ls_floats (0), &marks);
}

/* The part of each row that lies between two parallel lines. */
typedef struct
{
  float first, last, slope;
} Strip;

/* Of the offsets dx, dy for which dx * x + dy * y is from least to most. */
LS_INLINE Strip
strip_between (float x, float y, float least, float most)
{
  if (fabsf (x) < 0.01f)
    return (Strip){ -1e6f, 1e6f, 0 };
  return (Strip){ (x > 0 ? least : most) / x, (x > 0 ? most : least) / x, -y / x };
}

LS_NOINLINE void
lay (Tile *tile, const LsStroke *restrict stroke, LsRect bounds)
{
  LsStrokeBox box = ls_stroke_box (stroke);
  Strip along = strip_between (stroke->along_x[0], stroke->along_y[0], box.back[0], box.ahead[0]);
  Strip across = strip_between (-stroke->along_y[0], stroke->along_x[0], box.left[0], box.right[0]);
  LsRect rect = tile->rect;
  int count = 0;

  for (int y = bounds.y; y < bounds.y + bounds.height; y++)
    {
      float dy = (float) y + 0.5f - stroke->y[0];
      int first = ls_max ((int) (stroke->x[0] + along.first + along.slope * dy),
                          (int) (stroke->x[0] + across.first + across.slope * dy));
      int last = ls_min ((int) (stroke->x[0] + along.last + along.slope * dy),
                         (int) (stroke->x[0] + across.last + across.slope * dy));

      first = ls_max (first, bounds.x) - rect.x;
      last = ls_min (last, bounds.x + bounds.width - 1) - rect.x;
      if (!tile->touched[y - rect.y])
        touch_row (tile, y - rect.y);
      for (int i = first / LS_LANES; i * LS_LANES <= last; i++)
        {
          Dab *dab = &tile->dabs[count];
          LsStrokePlace place = ls_stroke_place (stroke, rect.x + i * LS_LANES, y);
          int index = (y - rect.y) * tile->row_vectors + i;

          dab->place = place;
          dab->index = index;
          count += ls_any (ls_is_within_stroke (place) & (tile->coats[index].open > 0.0f));
        }
      if (count >= BATCH)
        {
          lay_dabs (tile, stroke, count);
          count = 0;
        }
    }
  lay_dabs (tile, stroke, count);
}

/* For the structures that hold nothing but vectors. */
#define VECTORS_IN(structure) ((int) (sizeof (structure) / sizeof (LsInts)))

LS_NOINLINE void
lay_waiting (Tile *tile)
{
  const LsStroke strokes = ls_make_stroke (tile->in, tile->starts, &tile->layer);
  LsStrokeBounds bounds = ls_stroke_bounds (&strokes, tile->rect);
  LsInts widths = bounds.right - bounds.left, heights = bounds.bottom - bounds.top;

  for (int lane = 0; lane < tile->waiting; lane++)
    if (strokes.opacity[lane] > 0 && widths[lane] > 0 && heights[lane] > 0)
      {
        LsStroke stroke;

        LS_UNROLLED (i, VECTORS_IN (stroke))
          ((LsInts *) &stroke)[i] = ls_ints (((const LsInts *) &strokes)[i][lane]);
        lay (tile, &stroke,
             (LsRect){ bounds.left[lane], bounds.top[lane], widths[lane], heights[lane] });
      }
  tile->waiting = 0;
}

/* Takes the first count lanes. */
LS_NOINLINE void
start_strokes (Tile *tile, LsInts cell_x, LsInts cell_y, LsFloats size, int count)
{
  const LsStart starts = ls_start_stroke (tile->in, tile->rect, cell_x, cell_y, size, &tile->layer);

  for (uint32_t lanes = ls_lane_bits ((starts.opacity > 0.0f) & (LS_LANE_NUMBERS < count));
       lanes != 0; lanes &= lanes - 1)
    {
      /* The lanes after it get it too, so that none ever reads from a place out of reach. */
      LS_UNROLLED (i, VECTORS_IN (starts))
        ((LsInts *) &tile->starts)[i] =
            ls_select_ints (LS_LANE_NUMBERS < tile->waiting, ((LsInts *) &tile->starts)[i],
                            ls_ints (((const LsInts *) &starts)[i][__builtin_ctz (lanes)]));
      if (++tile->waiting == LS_LANES)
        lay_waiting (tile);
    }
}

static void
lay_strokes (Tile *tile)
{
  LsInts cell_x = { 0 }, cell_y = { 0 };
  LsFloats size = { 0 };
  int count = 0;

  for (int index = 0; index < LS_SWEEPS; index++)
    {
      LsSweep sweep = ls_sweep_over (tile->rect, index, &tile->layer);

      for (int done = 0, y = sweep.y; done < sweep.count; done += sweep.columns, y += 4)
        for (int column = 0; column < sweep.columns; column++)
          {
            LsInts filled = LS_LANE_NUMBERS < count;

            cell_x = ls_select_ints (filled, cell_x, ls_ints (sweep.x + 4 * column));
            cell_y = ls_select_ints (filled, cell_y, ls_ints (y));
            size = ls_select (filled, size, ls_floats (sweep.size));
            count = (count + 1) % LS_LANES;
            if (count == 0)
              start_strokes (tile, cell_x, cell_y, size, LS_LANES);
          }
    }
  if (count > 0)
    start_strokes (tile, cell_x, cell_y, size, count);
  if (tile->waiting > 0)
    lay_waiting (tile);
}

/* The planes' rows are whole vectors long only by chance. */
LS_INLINE LsFloats
load_lanes (const void *from, int count)
{
  if (count >= LS_LANES)
    return ls_load_floats (from);

  float lanes[LS_LANES] = { 0 };

  return ls_load_floats (memcpy (lanes, from, count * sizeof (float)));
}

LS_INLINE void
store_lanes (void *to, LsInts values, int count)
{
  int32_t lanes[LS_LANES];

  ls_store (count >= LS_LANES ? to : lanes, values);
  if (count < LS_LANES)
    memcpy (to, lanes, count * sizeof (float));
}

static void
finish_row (Tile *tile, const LsPlane *out, int row)
{
  const LsPlane *canvas = &tile->in[LS_CANVAS];
  LsRect rect = tile->rect;
  const uint8_t *from = tile->layer.first ? NULL : ls_pixel_at (canvas, rect.x, rect.y + row);
  uint8_t *to = ls_pixel_at (out, rect.x, rect.y + row);
  int from_pitch = canvas->layout.pitch, to_pitch = out->layout.pitch,
      channels = tile->layer.channels;

  if (!tile->touched[row] && from != NULL)
    {
      LS_EACH_CHANNEL (c, channels)
        memcpy (to + c * to_pitch, from + c * from_pitch, rect.width * sizeof (float));
      return;
    }
  if (!tile->touched[row])
    touch_row (tile, row);
  for (int x = 0; x < rect.width; x += LS_LANES)
    {
      LsCoat coat = tile->coats[row * tile->row_vectors + x / LS_LANES];
      LsValues under = { 0 };

      if (from != NULL)
        {
          LS_EACH_CHANNEL (c, channels)
            under.c[c] = load_lanes (from + c * from_pitch + x * sizeof (float), rect.width - x);
          under = ls_unpack_canvas (under, channels);
        }
      else if (ls_any (coat.open > 0.0f))
        under = ls_wash_at (tile->in, ls_columns (rect.x + x), rect.y + row, &tile->layer);

      LsPixel pixel = ls_pack_canvas (ls_coat_over (coat, under), channels);

      LS_EACH_CHANNEL (c, channels)
        store_lanes (to + c * to_pitch + x * sizeof (float), pixel.c[c], rect.width - x);
    }
}

static void
run (const LsWork *work, LsRect rect, void *scratch)
{
  Tile *tile = scratch;

  tile->in = work->in;
  tile->layer = *(const LsLayer *) work->settings;
  tile->rect = rect;
  tile->row_vectors = (rect.width - 1) / LS_LANES + 1;
  tile->waiting = 0;
  memset (tile->touched, 0, sizeof tile->touched);
  lay_strokes (tile);
  for (int row = 0; row < rect.height; row++)
    finish_row (tile, &work->out, row);
}

const LsRoutine LS_CPU (ls_brush_strokes) = { tiling, run };
