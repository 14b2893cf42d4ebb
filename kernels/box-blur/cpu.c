/* Sliding windows in any format. A tile keeps one row of its columns' sums. Along the row, a
 * window's sum is the difference of two running totals, which may wrap around. */
#include "box-blur/cpu.h"

/* Long rows suit the memory, as long as the ring stays well within the second cache. */
#define RING_SIZE (256 << 10)
/* A small window's rows are kept in a ring. Those of a large one are converted twice, as they enter
 * and as they leave, which costs less than fetching them from beyond the cache. */
#define MAX_RING_RADIUS 32

typedef struct
{
  const LsWork *work;
  LsRect rect;
  LsSpan columns;    /* those within the picture */
  int before, after; /* how many lie beyond it, on either side */
  int pitch;         /* of every array */
  int slots;         /* the ring's rows */
  float *ring;       /* each row has an array for each channel */
  float *results;    /* a row that leaves is read here too, if the ring does not keep it */
  uint32_t *sums;    /* LS_WORDS arrays for each channel */
  /* For one channel at a time. Both start at the first of the columns, with room before it. */
  float *means;
  uint32_t *totals; /* for each word, the sum over the means up to each column */
} Tile;

LS_INLINE int
count_slots (int radius)
{
  return radius <= MAX_RING_RADIUS ? 2 * radius + 2 : 1;
}

LS_INLINE Tile
lay_out (const LsWork *work, LsRect rect, int margin, LsScratch *scratch)
{
  size_t channels = work->in[0].layout.format.channels;
  Tile tile = { work, rect, .pitch = ls_pitch (rect.width + 2 * margin + 3 * LS_LANES, 4),
                .slots = count_slots (margin) };

  tile.ring = ls_scratch_take (scratch, tile.slots * channels * tile.pitch, 4);
  tile.results = ls_scratch_take (scratch, channels * tile.pitch, 4);
  tile.sums = ls_scratch_take (scratch, channels * LS_WORDS * tile.pitch, 4);
  tile.means = ls_scratch_take (scratch, tile.pitch, 4);
  tile.totals = ls_scratch_take (scratch, LS_WORDS * tile.pitch, 4);
  return tile;
}

LS_INLINE LsTiling
tiles_of (const LsWork *work, int width, int height, int margin)
{
  LsScratch scratch = { 0 };

  lay_out (work, (LsRect){ .width = width }, margin, &scratch);
  return (LsTiling){ width, height, scratch.used, ls_max (512, 16 * margin) };
}

LS_INLINE Tile
start_tile (const LsWork *work, LsRect rect, int margin, void *memory)
{
  LsScratch scratch = { memory };
  Tile tile = lay_out (work, rect, margin, &scratch);

  tile.columns = ls_box_columns (&work->in[0], rect, margin);
  tile.before = tile.columns.x - (rect.x - margin);
  tile.after = rect.width + 2 * margin - tile.before - tile.columns.count;
  tile.means += ls_round_up (tile.before, LS_LANES) + LS_LANES;
  tile.totals += ls_round_up (tile.before, LS_LANES) + LS_LANES;
  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  memset (memory, 0, scratch.used);
  return tile;
}

LS_INLINE float *
slot_of (const Tile *tile, int y)
{
  const LsLayout *in = &tile->work->in[0].layout;

  return tile->ring
         + ls_clamp (y, 0, in->height - 1) % tile->slots * in->format.channels * tile->pitch;
}

LS_INLINE const float *
read_row (const Tile *tile, int y, float *values)
{
  ls_read_values (&tile->work->in[0], (LsSpan){ tile->columns.x, y, tile->columns.count },
                  &((const LsBox *) tile->work->settings)->working, values, tile->pitch);
  return values;
}

LS_INLINE void
write_results (const Tile *tile, int y)
{
  ls_write_values (&tile->work->out, (LsSpan){ tile->rect.x, y, tile->rect.width },
                   &((const LsBox *) tile->work->settings)->working, tile->results, tile->pitch);
}

/* Beyond the picture, the means of its edge repeat. */
LS_INLINE void
extend_means (Tile tile)
{
  float left = tile.means[0], right = tile.means[tile.columns.count - 1];

  for (int x = 0; x < tile.before; x += LS_LANES)
    ls_store (tile.means - x - LS_LANES, ls_bits (ls_floats (left)));
  for (int x = 0; x < tile.after; x += LS_LANES)
    ls_store (tile.means + tile.columns.count + x, ls_bits (ls_floats (right)));
}

/* The pass across is also given the inputs of the pass down, whose plane is never made here. */
static LsWork
fuse (const LsWork *across)
{
  return (LsWork){ { across->in[1], across->in[2] }, across->out, across->settings };
}

static LsTiling
tile_blur (const LsWork *given)
{
  const LsWork fused = fuse (given), *work = &fused;
  const LsBox *box = work->settings;
  int column_size = count_slots (box->radius) * box->working.channels * 4;
  /* A large window needs more tile than margin. */
  int width = ls_max (ls_clamp (RING_SIZE / column_size / 256 * 256, 1024, 2048),
                      ls_min (16 * box->radius, 8192));

  return tiles_of (work, width, ls_max (512, 2 * box->radius), box->radius);
}

LS_INLINE LsBox
assume (LsBox box, int limbs, int outliers)
{
  box.limbs = limbs;
  box.outliers = outliers;
  return box;
}

/* Calls a function with its first argument, the settings, known at compile time as far as they
 * decide which words a sum has. */
#define WITH_WORDS(function, box, ...)                                                             \
  ((box).limbs == 1   ? function (assume (box, 1, 0), __VA_ARGS__)                                 \
   : (box).limbs == 2 ? function (assume (box, 2, 0), __VA_ARGS__)                                 \
   : !(box).outliers  ? function (assume (box, LS_FLOAT_LIMBS, 0), __VA_ARGS__)                    \
                      : function (assume (box, LS_FLOAT_LIMBS, 1), __VA_ARGS__))

LS_INLINE void
add_row (LsBox box, Tile tile, int c, const float *row, uint32_t times)
{
  for (ptrdiff_t x = 0; x < tile.columns.count; x += LS_LANES)
    {
      LsSum cut = ls_box_quantize (ls_load_floats (row + c * tile.pitch + x), box);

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

/* Takes the rows from y up to end into the ring and the sums. */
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
          const float *row = read_row (tile, y, slot_of (tile, y));

          for (int c = 0; c < box.working.channels; c++)
            WITH_WORDS (add_row, ls_box_for (box, c), *tile, c, row, piece.rows);
        }
      y += piece.rows;
    }
}

static LsTiling
tile_strips (const LsWork *work)
{
  return tiles_of (work, 1024, 16, 0);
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
  return box.outliers && ls_lane_bits (ls_box_is_huge (sum.w[LS_OUTLIERS])) != 0;
}

LS_NOINLINE __attribute__ ((cold)) LsFloats
add_up_column (const LsWork *work, LsSpan span, int channel)
{
  const LsBox *box = work->settings;
  LsFloats sum = { 0 }, middle = { 0 };
  float values[4][2 * LS_LANES] = { 0 };

  for (int y = span.y - box->radius; y <= span.y + box->radius; y++)
    {
      ls_read_values (&work->in[0], (LsSpan){ span.x, y, span.count }, &box->working, *values,
                      2 * LS_LANES);
      sum = ls_direct_add (sum, ls_load_floats (values[channel]), *box);
      if (y == span.y)
        middle = ls_load_floats (values[channel]);
    }
  return ls_direct_mean (sum, middle, *box);
}

LS_NOINLINE LsFloats
add_up_row (const float *values, const LsBox *box)
{
  LsFloats sum = { 0 };

  for (int i = 0; i <= 2 * box->radius; i++)
    sum = ls_direct_add (sum, ls_load_floats (values + i), *box);
  return ls_direct_mean (sum, ls_load_floats (values + box->radius), *box);
}

/* The totals are 0 just before the picture. Beyond it they go on in equal steps. */
LS_INLINE void
extend_totals (Tile tile, uint32_t *totals)
{
  const LsWords lanes = (LsWords) LS_LANE_NUMBERS;
  uint32_t *last = totals + tile.columns.count - 1;

  for (int x = 0; x < tile.before; x += LS_LANES)
    ls_store (totals - x - LS_LANES - 1, (LsInts) ((lanes - x - LS_LANES) * totals[0]));
  for (int x = 0; x < tile.after; x += LS_LANES)
    ls_store (last + x + 1, (LsInts) (last[0] + (lanes + x + 1) * (last[0] - last[-1])));
}

/* Moves one channel's sums down to row y, and makes the totals of their means. */
LS_INLINE void
slide_down (LsBox box, Tile tile, int c, int y, const float *leaving, const float *entering)
{
  uint32_t *sums = tile.sums + c * LS_WORDS * tile.pitch;
  LsSum carry = { 0 };

  for (ptrdiff_t x = 0; x < tile.columns.count; x += LS_LANES)
    {
      LsFloats value = ls_load_floats (entering + x);
      LsSum left = ls_box_quantize (ls_load_floats (leaving + x), box),
            sum = ls_box_quantize (value, box);

      LS_EACH_WORD (i, box)
        {
          sum.w[i] = sum.w[i] - left.w[i] + (LsWords) ls_load (sums + i * tile.pitch + x);
          ls_store (sums + i * tile.pitch + x, (LsInts) sum.w[i]);
        }

      LsFloats mean = ls_box_mean (sum, value, box);

      if (any_is_huge (sum, box))
        {
          LsSpan span = { tile.columns.x + (int) x, y,
                          ls_min (tile.columns.count - (int) x, LS_LANES) };

          mean = ls_select (ls_box_is_huge (sum.w[LS_OUTLIERS]), add_up_column (tile.work, span, c),
                            mean);
        }
      if (box.limbs == LS_FLOAT_LIMBS)
        ls_store (tile.means + x, ls_bits (mean));

      /* A lone limb would come back from the float as it went in. */
      LsSum cut = box.limbs == 1 ? ls_box_rounding_shift (sum, box) : ls_box_quantize (mean, box);

      LS_EACH_WORD (i, box)
        ls_store (tile.totals + i * tile.pitch + x,
                  (LsInts) ls_prefix_sum (cut.w[i], &carry.w[i], 1));
    }
  if (box.limbs == LS_FLOAT_LIMBS)
    extend_means (tile);
  LS_EACH_WORD (i, box)
    extend_totals (tile, tile.totals + i * tile.pitch);
}

LS_INLINE void
slide_across (LsBox box, Tile tile, int c)
{
  const float *means = tile.means - tile.before;
  const uint32_t *totals = tile.totals - tile.before;
  float *results = tile.results + c * tile.pitch;
  int reach = 2 * box.radius;

  box.shift = 0;
  for (ptrdiff_t x = 0; x < tile.rect.width; x += LS_LANES)
    {
      LsSum sum = { 0 };

      LS_EACH_WORD (i, box)
        sum.w[i] = ls_window_total (totals + i * tile.pitch + x, 1, reach);

      LsFloats mean = ls_box_mean (sum, ls_load_floats (means + x + reach), box);

      if (any_is_huge (sum, box))
        mean = ls_select (ls_box_is_huge (sum.w[LS_OUTLIERS]),
                          add_up_row (means + x, tile.work->settings), mean);
      ls_store (results + x, ls_bits (mean));
    }
}

/* Whether there is an outlier in a channel's windows, or about to enter them. */
static bool
meets_outlier (const Tile *tile, int c, const float *entering)
{
  const uint32_t *counts = tile->sums + (c * LS_WORDS + LS_OUTLIERS) * tile->pitch;
  LsInts outliers = { 0 };

  for (int x = 0; x < tile->columns.count; x += LS_LANES)
    outliers |= ls_load (counts + x) | ~ls_box_holds (ls_load_floats (entering + x));
  return ls_lane_bits (outliers != 0) != 0;
}

LS_NOINLINE void
blur_values (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBoxBlur *blur = work->settings;
  int radius = blur->down.radius;
  Tile tile = start_tile (work, rect, radius, scratch);

  gather (&tile, rect.y - radius, rect.y + radius + 1);
  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      const float *entering = read_row (&tile, y + radius, slot_of (&tile, y + radius));
      /* The first window is already in place, so what enters it also leaves. */
      const float *leaving = y == rect.y      ? entering
                             : tile.slots > 1 ? slot_of (&tile, y - radius - 1)
                                              : read_row (&tile, y - radius - 1, tile.results);

      for (int c = 0; c < blur->down.working.channels; c++)
        {
          LsBox down = ls_box_for (blur->down, c), across = ls_box_for (blur->across, c);

          down.outliers = across.outliers =
              down.outliers && meets_outlier (&tile, c, entering + c * tile.pitch);
          WITH_WORDS (slide_down, down, tile, c, y, leaving + c * tile.pitch,
                      entering + c * tile.pitch);
          WITH_WORDS (slide_across, across, tile, c);
        }
      write_results (&tile, y);
    }
}

static void
run (const LsWork *given, LsRect tile, void *scratch)
{
  const LsWork fused = fuse (given), *work = &fused;
  bool relit = ((const LsBox *) work->settings)->working.linear != work->in[0].layout.format.linear;
  int done = relit ? 0 : ls_box_blur_samples (work, tile, scratch);

  if (done < tile.height)
    blur_values (work, (LsRect){ tile.x, tile.y + done, tile.width, tile.height - done }, scratch);
}

const LsRoutine LS_CPU (ls_box_strips) = { tile_strips, sum_strips };
const LsRoutine LS_CPU (ls_box_across) = { tile_blur, run };
