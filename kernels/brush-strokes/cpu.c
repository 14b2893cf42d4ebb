/* A tile's canvas stays in the cache while its strokes are laid on it, a vector at a time.
 * Cost for a pixel: some hundred operations for each of the three or four strokes over it. */
#include "brush-strokes/formulas.h"
#include "common/cpu/rows.h"

#define TILE 128
#define PITCH (TILE + LS_LANES)

typedef struct
{
  LsValues under;
  LsCanvas canvas;
} Spot;

typedef struct
{
  LsStrokes settings;
  LsRect rect;
  Spot spots[TILE][TILE / LS_LANES];
  int32_t samples[4][PITCH];
} Tile;

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE, TILE, sizeof (Tile) };
}

static void
lay (const LsStroke *given, LsRect touched, void *data)
{
  Tile *tile = data;
  const LsStroke stroke = *given;
  const LsStrokes settings = tile->settings;
  LsRect rect = tile->rect;

  for (int y = touched.y; y < touched.y + touched.height; y++)
    for (int i = (touched.x - rect.x) / LS_LANES; rect.x + i * LS_LANES < touched.x + touched.width;
         i++)
      {
        LsStrokePlace place = ls_stroke_place (&stroke, rect.x + i * LS_LANES, y);
        Spot *spot = &tile->spots[y - rect.y][i];

        if (ls_lane_bits (ls_stroke_outside (place) < 1.0f) != 0)
          ls_lay_stroke (&spot->canvas, spot->under, &stroke, place, &settings);
      }
}

LS_INLINE LsPixel
load_pixel (const Tile *tile, int x)
{
  LsPixel pixel;

  LS_UNROLLED (c, 4)
    pixel.c[c] = ls_load (&tile->samples[c][x]);
  return pixel;
}

static void
run (const LsWork *work, LsRect rect, void *scratch)
{
  LsFormat format = work->out.layout.format;
  Tile *tile = scratch;

  tile->settings = *(const LsStrokes *) work->settings;
  tile->rect = rect;
  memset (tile->samples, 0, sizeof tile->samples);
  for (int y = 0; y < rect.height; y++)
    {
      ls_read_samples (&work->in[0], (LsSpan){ rect.x, rect.y + y, rect.width }, tile->samples[0],
                       PITCH);
      for (int x = 0; x < rect.width; x += LS_LANES)
        {
          LsValues under = ls_paint_of (load_pixel (tile, x), format);

          tile->spots[y][x / LS_LANES] = (Spot){ under, { under } };
        }
    }

  ls_visit_strokes (work, rect, lay, tile);

  for (int y = 0; y < rect.height; y++)
    {
      LsSpan span = { rect.x, rect.y + y, rect.width };

      if (ls_has_alpha (format))
        ls_read_samples (&work->in[0], span, tile->samples[0], PITCH);
      for (int x = 0; x < rect.width; x += LS_LANES)
        {
          LsValues lit = ls_light_canvas (tile->spots[y][x / LS_LANES].canvas, &tile->settings);
          LsPixel pixel = ls_paint_onto (load_pixel (tile, x), lit, format);

          LS_UNROLLED (c, 3)
            ls_store (&tile->samples[c][x], pixel.c[c]);
        }
      ls_write_samples (&work->out, span, tile->samples[0], PITCH);
    }
}

const LsRoutine LS_CPU (ls_brush_strokes) = { tiling, run };
