/* Any format. A tile keeps one row of its columns' sums, and converts each row of the image twice,
 * as it enters and as it leaves, which costs less than keeping it for a large window. Along the
 * row, a window's sum is the difference of two running totals, which may wrap around. */
#include "box-blur/cpu.h"

typedef struct
{
  const LsWork *work;
  LsSpan columns;      /* those within the picture */
  int before, width;   /* how many lie left of them, and how many there are in all */
  int pitch;           /* of every array */
  float *first, *last; /* the window's outer rows, by channel; first then takes the results */
  uint32_t *sums;      /* LS_WORDS arrays for each channel */
  float *means;        /* of one channel's columns */
  uint32_t *totals;    /* for each word, the sum of those before each column */
} Tile;

LS_INLINE LsBox
assume (LsBox box, int limbs, int floats)
{
  box.limbs = limbs;
  box.floats = floats;
  return box;
}

/* Calls a function with its first argument, the settings, known at compile time as far as they
 * decide which words a sum has. */
#define WITH_WORDS(function, box, ...)                                                             \
  ((box).limbs == 1   ? function (assume (box, 1, 0), __VA_ARGS__)                                 \
   : !(box).floats    ? function (assume (box, 2, 0), __VA_ARGS__)                                 \
   : (box).limbs == 2 ? function (assume (box, 2, 1), __VA_ARGS__)                                 \
                      : function (assume (box, 3, 1), __VA_ARGS__))

static Tile
lay_out (const LsWork *work, int width, LsScratch *scratch)
{
  int channels = work->in[0].layout.format.channels;
  Tile tile = { work, .pitch = ls_pitch (width + 2 * LS_LANES, 4) };

  tile.first = ls_scratch_take (scratch, channels * tile.pitch, 4);
  tile.last = ls_scratch_take (scratch, channels * tile.pitch, 4);
  tile.sums = ls_scratch_take (scratch, channels * LS_WORDS * tile.pitch, 4);
  tile.means = ls_scratch_take (scratch, tile.pitch, 4);
  tile.totals = ls_scratch_take (scratch, LS_WORDS * tile.pitch, 4);
  return tile;
}

static Tile
start_tile (const LsWork *work, LsRect rect, int margin, void *memory)
{
  LsScratch scratch = { memory };
  Tile tile = lay_out (work, rect.width + 2 * margin, &scratch);

  tile.columns = ls_box_columns (&work->in[0], rect, margin);
  tile.before = tile.columns.x - (rect.x - margin);
  tile.width = rect.width + 2 * margin;
  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  memset (memory, 0, scratch.used);
  return tile;
}

static void
read_row (const Tile *tile, int y, float *values)
{
  ls_read_values (&tile->work->in[0], (LsSpan){ tile->columns.x, y, tile->columns.count },
                  &((const LsBox *) tile->work->settings)->working, values, tile->pitch);
}

LS_INLINE void
add_row (LsBox box, Tile tile, int c, uint32_t times)
{
  for (ptrdiff_t x = 0; x < tile.columns.count; x += LS_LANES)
    {
      LsSum cut = ls_box_cut (ls_load_floats (tile.last + c * tile.pitch + x), box);

      LS_EACH_WORD (i, box)
        {
          uint32_t *sums = tile.sums + (c * LS_WORDS + i) * tile.pitch + x;

          ls_store (sums, (LsInts) ((LsWords) ls_load (sums) + cut.w[i] * times));
        }
    }
}

static void
add_strip (LsBox box, const Tile *tile, int strip)
{
  for (int c = 0; c < box.working.channels; c++)
    LS_EACH_WORD (i, box)
      {
        const uint32_t *words = ls_strip_word (&tile->work->in[1], tile->columns.x, strip, c, i);
        uint32_t *sums = tile->sums + (c * LS_WORDS + i) * tile->pitch;

        for (int x = 0, count = tile->columns.count; x < count; x++)
          sums[x] += words[x];
      }
}

/* Adds the rows from y up to end to the sums. */
static void
gather (const Tile *tile, int y, int end)
{
  LsBox box = *(const LsBox *) tile->work->settings;

  while (y < end)
    {
      LsPiece piece = ls_box_piece (y, end, tile->work->in[0].layout.height, box.strips);

      if (piece.is_strip)
        add_strip (box, tile, y >> LS_STRIP_SHIFT);
      else
        {
          read_row (tile, y, tile->last);
          for (int c = 0; c < box.working.channels; c++)
            WITH_WORDS (add_row, ls_box_for (box, c), *tile, c, piece.rows);
        }
      y += piece.rows;
    }
}

static LsTiling
tile_strips (const LsWork *work)
{
  LsScratch scratch = { 0 };

  lay_out (work, 1024, &scratch);
  return (LsTiling){ 1024, 16, scratch.used };
}

static void
sum_strips (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBox *box = work->settings;
  Tile tile = start_tile (work, rect, 0, scratch);

  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      gather (&tile, y * LS_STRIP, (y + 1) * LS_STRIP);
      for (int c = 0; c < box->working.channels; c++)
        LS_EACH_WORD (i, *box)
          {
            uint32_t *sums = tile.sums + (c * LS_WORDS + i) * tile.pitch;

            memcpy (ls_strip_word (&work->out, rect.x, y, c, i), sums, rect.width * sizeof *sums);
            memset (sums, 0, rect.width * sizeof *sums);
          }
    }
}

LS_INLINE bool
any_is_huge (LsSum sum, LsBox box)
{
  return box.floats && ls_lane_bits (ls_box_is_huge (sum.w[LS_ODD])) != 0;
}

static __attribute__ ((noinline, cold)) LsFloats
add_up_column (const LsWork *work, LsSpan span, int channel)
{
  const LsBox *box = work->settings;
  LsAfresh afresh = ls_afresh_start ();
  float values[4][2 * LS_LANES] = { 0 };

  for (int y = span.y - box->radius; y <= span.y + box->radius; y++)
    {
      ls_read_values (&work->in[0], (LsSpan){ span.x, y, span.count }, &box->working, *values,
                      2 * LS_LANES);
      ls_afresh_add (&afresh, ls_load_floats (values[channel]), *box);
    }
  return ls_afresh_mean (afresh);
}

static __attribute__ ((noinline)) LsFloats
add_up_row (const float *values, const LsBox *box)
{
  LsAfresh afresh = ls_afresh_start ();

  for (int i = 0; i <= 2 * box->radius; i++)
    ls_afresh_add (&afresh, ls_load_floats (values + i), *box);
  return ls_afresh_mean (afresh);
}

/* The sums lack the window's last row before, and its first row after. */
LS_INLINE void
average_down (LsBox box, Tile tile, int c, int y)
{
  const float *first = tile.first + c * tile.pitch, *last = tile.last + c * tile.pitch;
  uint32_t *sums = tile.sums + c * LS_WORDS * tile.pitch;
  float *means = tile.means + tile.before;

  for (ptrdiff_t x = 0; x < tile.columns.count; x += LS_LANES)
    {
      LsFloats value = ls_load_floats (last + x);
      LsSum leaving = ls_box_cut (ls_load_floats (first + x), box), sum = ls_box_cut (value, box);

      LS_EACH_WORD (i, box)
        {
          sum.w[i] += (LsWords) ls_load (sums + i * tile.pitch + x);
          ls_store (sums + i * tile.pitch + x, (LsInts) (sum.w[i] - leaving.w[i]));
        }

      LsFloats mean = ls_box_mean (sum, value, box);

      if (any_is_huge (sum, box))
        {
          LsSpan span = { tile.columns.x + (int) x, y,
                          ls_min (tile.columns.count - (int) x, LS_LANES) };

          mean =
              ls_select (ls_box_is_huge (sum.w[LS_ODD]), add_up_column (tile.work, span, c), mean);
        }
      ls_store (means + x, ls_bits (mean));
    }

  float left = means[0], right = means[tile.columns.count - 1];

  for (int x = 0; x < tile.before; x++)
    tile.means[x] = left;
  for (int x = tile.before + tile.columns.count; x < tile.width; x++)
    tile.means[x] = right;
}

LS_INLINE void
average_across (LsBox box, Tile tile, int c)
{
  float *results = tile.first + c * tile.pitch;
  ptrdiff_t reach = 2 * box.radius;
  LsSum carry = { 0 };

  for (ptrdiff_t x = 0; x < tile.width + LS_LANES; x += LS_LANES)
    {
      LsSum cut = ls_box_cut (ls_load_floats (tile.means + x), box);

      LS_EACH_WORD (i, box)
        ls_store (tile.totals + i * tile.pitch + x,
                  (LsInts) (ls_running_total (cut.w[i], &carry.w[i], 1) - cut.w[i]));
    }

  for (ptrdiff_t x = 0; x < tile.width - reach; x += LS_LANES)
    {
      LsSum sum = { 0 };

      LS_EACH_WORD (i, box)
        sum.w[i] = (LsWords) ls_load (tile.totals + i * tile.pitch + x + reach + 1)
                   - (LsWords) ls_load (tile.totals + i * tile.pitch + x);

      LsFloats mean = ls_box_mean (sum, ls_load_floats (tile.means + x + reach), box);

      if (any_is_huge (sum, box))
        mean = ls_select (ls_box_is_huge (sum.w[LS_ODD]),
                          add_up_row (tile.means + x, tile.work->settings), mean);
      ls_store (results + x, ls_bits (mean));
    }
}

static LsTiling
tiling (const LsWork *work)
{
  const LsBox *box = work->settings;
  LsFormat format = work->in[0].layout.format;
  int are_bytes = format.sample == LS_U8 && format.linear == box->working.linear;
  /* Within the first cache, unless that would leave more margin than tile. */
  int width = ls_clamp (16 * box->radius, are_bytes ? 1024 : 512, 8192);
  LsScratch scratch = { 0 };

  lay_out (work, width + 2 * box->radius, &scratch);
  return (LsTiling){ width, ls_max (512, 2 * box->radius), scratch.used };
}

static void
blur_values (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBoxBlur *blur = work->settings;
  int radius = blur->down.radius;
  Tile tile = start_tile (work, rect, radius, scratch);

  gather (&tile, rect.y - radius, rect.y + radius);
  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      read_row (&tile, y - radius, tile.first);
      read_row (&tile, y + radius, tile.last);
      for (int c = 0; c < blur->down.working.channels; c++)
        {
          WITH_WORDS (average_down, ls_box_for (blur->down, c), tile, c, y);
          WITH_WORDS (average_across, ls_box_for (blur->across, c), tile, c);
        }
      ls_write_values (&work->out, (LsSpan){ rect.x, y, rect.width }, &blur->down.working,
                       tile.first, tile.pitch);
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  if (ls_box_takes_bytes (work, tile))
    ls_box_blur_bytes (work, tile, scratch);
  else
    blur_values (work, tile, scratch);
}

const LsRoutine LS_CPU (ls_box_strips) = { tile_strips, sum_strips };
const LsRoutine LS_CPU (ls_box_blur) = { tiling, run };
