/* The fixed-point FIR, on interleaved samples in 16-bit lanes. Columns are summed straight from the
 * image, and their sums along the row. Cost for each pair of taps: two adds and a multiply. */
#include "cpu/lapped.h"
#include "cpu/rows.h"
#include "gaussian-blur/formulas.h"

/* Rows summed down at once, sharing their loads, and vectors summed across at once. */
#define TOGETHER 4
#define BLOCK 8
#define BLOCK_SAMPLES (BLOCK * LS_SHORT_LANES)
#define TILE_SAMPLES 6144
/* Samples before a row of sums, for the columns left of the picture. */
#define LEAD ls_round_up (4 * LS_MAX_PAIRS, LS_SHORT_LANES)
#define SUMS_SIZE ((ptrdiff_t) ls_lapped_size (2 * (TILE_SAMPLES + 3 * LEAD)))

/* A direction's taps, ready for the vector unit. */
typedef struct
{
  int radius;
  LsShorts bias;
  LsShorts weights[LS_MAX_PAIRS];
  ptrdiff_t offsets[LS_MAX_PAIRS][2]; /* of each pair, in a lapped row */
} Weights;

/* The columns that a tile reaches, in samples: those in the picture, and how many lie beside it. */
typedef struct
{
  int x; /* the first pixel inside */
  int before, inside, after;
  int step;
} Columns;

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_SAMPLES / work->out.layout.format.channels, 512, TOGETHER * SUMS_SIZE,
                     256 };
}

static void
spread_weights (Weights *weights, const LsByteTaps *taps, Columns columns, bool last)
{
  int first = LEAD - columns.before;

  weights->radius = taps->radius;
  weights->bias = ls_shorts (ls_byte_bias (taps->radius, last));
  for (int k = 0; k <= taps->radius; k++)
    {
      weights->weights[k] = ls_shorts (taps->weights[k]);
      weights->offsets[k][0] = ls_lapped_offset (2 * (first + k * columns.step));
      weights->offsets[k][1] =
          ls_lapped_offset (2 * (first + (2 * taps->radius - k) * columns.step));
    }
}

/* The upper and the lower taps of a pair each slide through TOGETHER registers. They are held times
 * 256, so their mean is their sum times LS_BYTE_SCALE. */
LS_INLINE void
sum_columns (LsShorts sums[TOGETHER], const uint8_t *const *taps, ptrdiff_t x, ptrdiff_t radius,
             const Weights *weights)
{
  LsShorts upper[TOGETHER], lower[TOGETHER];

  LS_UNROLLED (i, TOGETHER)
    {
      upper[i] = ls_widen_bytes_high (taps[i] + x);
      lower[i] = ls_widen_bytes_high (taps[2 * radius + i] + x);
      sums[i] =
          weights->bias + ls_multiply_high (ls_mean (upper[i], lower[i]), weights->weights[0]);
    }
  LS_UNROLLED (k, LS_MAX_PAIRS - 1)
    {
      if (k == radius)
        break;
      LS_UNROLLED (i, TOGETHER - 1)
        {
          upper[i] = upper[i + 1];
          lower[TOGETHER - 1 - i] = lower[TOGETHER - 2 - i];
        }
      upper[TOGETHER - 1] = ls_widen_bytes_high (taps[k + TOGETHER] + x);
      lower[0] = ls_widen_bytes_high (taps[2 * radius - 1 - k] + x);
      LS_UNROLLED (i, TOGETHER)
        sums[i] += ls_multiply_high (ls_mean (upper[i], lower[i]), weights->weights[k + 1]);
    }
}

/* Fills TOGETHER lapped rows with count samples, in whole vectors. */
static void
sum_down (uint8_t *out, const uint8_t *const *taps, ptrdiff_t ahead, int count,
          const Weights *weights)
{
  ptrdiff_t radius = weights->radius;

  for (ptrdiff_t x = 0, turn = 0; x < count; x += LS_SHORT_LANES, out += LS_LAP, turn++)
    {
      LsShorts sums[TOGETHER];

      /* A cache line lasts for some turns, so the coming rows take theirs. */
      LS_UNROLLED (i, LS_LANES == 16 ? 2 : 1)
        ls_fetch (taps[2 * radius + (turn + 2 * i) % TOGETHER] + x, ahead, 1);
      sum_columns (sums, taps, x, radius, weights);
      LS_UNROLLED (i, TOGETHER)
        ls_store_lapped (out + i * SUMS_SIZE, (LsInts) sums[i]);
    }
}

/* Copies the sums of the pixel at sample from to count samples, starting at sample to. */
static void
repeat_sums (uint8_t *row, int from, int to, int count, int step)
{
  for (int c = 0; c < step; c++)
    {
      const uint8_t *sum = row + ls_lapped_offset (2 * (from + c));

      for (int i = c; i < count; i += step)
        ls_set_lapped (row, 2 * (to + i), sum, 2);
    }
}

/* Sums the columns for the rows from y, of which only count need exist. */
static void
sum_rows (uint8_t *sums, const LsPlane *in, Columns columns, int y, int count, const Weights *down)
{
  int n_taps = 2 * down->radius + TOGETHER;
  int whole = columns.inside / LS_SHORT_LANES * LS_SHORT_LANES;
  const uint8_t *taps[LS_MAX_TAPS + TOGETHER];
  uint8_t ends[LS_MAX_TAPS + TOGETHER][LS_SHORT_LANES];

  for (int k = 0; k < n_taps; k++)
    taps[k] = ls_pixel_at (in, columns.x, y + ls_min (k - down->radius, count - 1 + down->radius));
  sum_down (sums + ls_lapped_offset (2 * LEAD), taps, ls_ahead (in), whole, down);

  if (whole < columns.inside)
    {
      for (int k = 0; k < n_taps; k++)
        {
          memset (ends[k], 0, sizeof *ends);
          taps[k] = memcpy (ends[k], taps[k] + whole, columns.inside - whole);
        }
      sum_down (sums + ls_lapped_offset (2 * (LEAD + whole)), taps, 0, 1, down);
    }

  for (int i = 0, end = LEAD + columns.inside; i < count; i++)
    {
      repeat_sums (sums + i * SUMS_SIZE, LEAD, LEAD - columns.before, columns.before, columns.step);
      repeat_sums (sums + i * SUMS_SIZE, end - columns.step, end, columns.after, columns.step);
    }
}

LS_INLINE void
sum_block (LsShorts sums[BLOCK], int vectors, const uint8_t *row, const Weights *weights)
{
  int radius = weights->radius;
  const uint8_t *centre = row + weights->offsets[radius][0];

  LS_UNROLLED (i, vectors)
    sums[i] =
        weights->bias
        + ls_multiply_high (2 * (LsShorts) ls_load (centre + i * LS_LAP), weights->weights[radius]);
  for (int k = 0; k < radius; k++)
    {
      const uint8_t *left = row + weights->offsets[k][0];
      const uint8_t *right = row + weights->offsets[k][1];

      LS_UNROLLED (i, vectors)
        sums[i] += ls_multiply_high ((LsShorts) ls_load (left + i * LS_LAP)
                                         + (LsShorts) ls_load (right + i * LS_LAP),
                                     weights->weights[k]);
    }
}

static void
sum_across (uint8_t *out, ptrdiff_t ahead, const uint8_t *row, int count, const Weights *weights)
{
  LsShorts sums[BLOCK];
  int x = 0;

  for (; x + BLOCK_SAMPLES <= count; x += BLOCK_SAMPLES, row += BLOCK * LS_LAP)
    {
      ls_fetch (out + x, ahead, BLOCK_SAMPLES);
      sum_block (sums, BLOCK, row, weights);
      LS_UNROLLED (i, BLOCK / 2)
        ls_narrow_byte_pair (out + x + 2 * i * LS_SHORT_LANES, sums[2 * i] / LS_BYTE_SCALE,
                             sums[2 * i + 1] / LS_BYTE_SCALE);
    }
  for (; x < count; x += LS_SHORT_LANES, row += LS_LAP)
    {
      sum_block (sums, 1, row, weights);
      ls_narrow_some_bytes (out + x, count - x, sums[0] / LS_BYTE_SCALE);
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSmoothBytes *settings = work->settings;
  int step = work->out.layout.format.channels;
  int first = tile.x - settings->across.radius;
  int end = tile.x + tile.width + settings->across.radius;
  int first_inside = ls_max (first, 0);
  int end_inside = ls_min (end, work->in[0].layout.width);
  Columns columns = { first_inside, (first_inside - first) * step,
                      (end_inside - first_inside) * step, (end - end_inside) * step, step };
  uint8_t *sums = (uint8_t *) scratch + LS_LAP;
  Weights across, down;

  spread_weights (&down, &settings->down, columns, false);
  spread_weights (&across, &settings->across, columns, true);
  for (int y = tile.y; y < tile.y + tile.height; y += TOGETHER)
    {
      int count = ls_min (TOGETHER, tile.y + tile.height - y);

      sum_rows (sums, &work->in[0], columns, y, count, &down);
      for (int i = 0; i < count; i++)
        sum_across (ls_pixel_at (&work->out, tile.x, y + i), ls_ahead (&work->out),
                    sums + i * SUMS_SIZE, tile.width * step, &across);
    }
}

const LsRoutine LS_CPU (ls_smooth_bytes) = { tiling, run };
