/* The fixed-point FIR, on interleaved samples in 16-bit lanes: a ring of rows, summed down and then
 * along. Cost for each pair of taps: two loads, two adds and a multiply. */
#include "cpu/rows.h"
#include "gaussian-blur/formulas.h"

/* Rows summed down at once, sharing their loads, and vectors summed across at once. */
#define TOGETHER 4
#define BLOCK 6
#define BLOCK_SAMPLES (BLOCK * LS_SHORT_LANES)
#define TILE_SAMPLES 1536
#define MAX_TAPS (2 * LS_MAX_PAIRS)

typedef struct
{
  int pitch;
  uint16_t *ring, *column_sums;
} Rows;

/* A direction's taps, ready for the vector unit. */
typedef struct
{
  int radius;
  LsShorts bias;
  LsShorts weights[LS_MAX_PAIRS];
} Weights;

static Rows
lay_out (const LsWork *work, LsScratch *scratch)
{
  const LsSmoothBytes *settings = work->settings;
  int margins = 2 * settings->across.radius * work->out.layout.format.channels;
  Rows rows = { .pitch = ls_pitch (TILE_SAMPLES + margins, 2) };

  rows.ring =
      ls_scratch_take (scratch, (size_t) (2 * settings->down.radius + TOGETHER) * rows.pitch, 2);
  rows.column_sums = ls_scratch_take (scratch, TOGETHER * rows.pitch, 2);
  return rows;
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };

  lay_out (work, &scratch);
  return (LsTiling){ TILE_SAMPLES / work->out.layout.format.channels, 512, scratch.used };
}

static void
spread_weights (Weights *weights, const LsByteTaps *taps, bool last)
{
  weights->radius = taps->radius;
  weights->bias = ls_shorts (ls_byte_bias (taps->radius, last));
  for (int k = 0; k <= taps->radius; k++)
    weights->weights[k] = ls_shorts (taps->weights[k]);
}

/* The upper and the lower taps of a pair each slide through TOGETHER registers. */
static void
sum_down (const Rows *rows, const uint16_t *const *taps, int count, const Weights *weights)
{
  uint16_t *out = rows->column_sums;
  ptrdiff_t pitch = rows->pitch;
  ptrdiff_t radius = weights->radius;

  for (ptrdiff_t x = 0; x < count; x += LS_SHORT_LANES)
    {
      LsShorts sums[TOGETHER], upper[TOGETHER], lower[TOGETHER];

      LS_UNROLLED (i, TOGETHER)
        {
          upper[i] = ls_load_shorts (taps[i] + x);
          lower[i] = ls_load_shorts (taps[2 * radius + i] + x);
          sums[i] = weights->bias + ls_multiply_high (upper[i] + lower[i], weights->weights[0]);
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
          upper[TOGETHER - 1] = ls_load_shorts (taps[k + TOGETHER] + x);
          lower[0] = ls_load_shorts (taps[2 * radius - 1 - k] + x);
          LS_UNROLLED (i, TOGETHER)
            sums[i] += ls_multiply_high (upper[i] + lower[i], weights->weights[k + 1]);
        }
      LS_UNROLLED (i, TOGETHER)
        ls_store (out + i * pitch + x, (LsInts) sums[i]);
    }
}

LS_INLINE void
sum_block (LsShorts sums[BLOCK], int vectors, const uint16_t *left, ptrdiff_t step,
           const Weights *weights)
{
  const uint16_t *right = left + 2 * weights->radius * step;

  LS_UNROLLED (i, vectors)
    sums[i] = weights->bias;
  for (const LsShorts *weight = weights->weights; left <= right;
       left += step, right -= step, weight++)
    LS_UNROLLED (i, vectors)
      sums[i] += ls_multiply_high (ls_load_shorts (left + i * LS_SHORT_LANES)
                                       + ls_load_shorts (right + i * LS_SHORT_LANES),
                                   *weight);
}

static void
sum_across (uint8_t *out, const uint16_t *row, int count, int step, const Weights *weights)
{
  LsShorts sums[BLOCK];
  int x = 0;

  for (; x + BLOCK_SAMPLES <= count; x += BLOCK_SAMPLES)
    {
      sum_block (sums, BLOCK, row + x, step, weights);
      LS_UNROLLED (i, BLOCK)
        ls_narrow_bytes (out + x + i * LS_SHORT_LANES, sums[i] / LS_BYTE_SCALE);
    }
  for (; x < count; x += LS_SHORT_LANES)
    {
      sum_block (sums, 1, row + x, step, weights);
      ls_narrow_some_bytes (out + x, count - x, sums[0] / LS_BYTE_SCALE);
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  const LsSmoothBytes *settings = work->settings;
  Rows rows = lay_out (work, &(LsScratch){ memory });
  int channels = work->out.layout.format.channels;
  int ring_rows = 2 * settings->down.radius + TOGETHER;
  LsSpan next = { tile.x - settings->across.radius, tile.y - settings->down.radius,
                  tile.width + 2 * settings->across.radius };
  int slot = 0;
  const uint16_t *ring[2 * (MAX_TAPS + TOGETHER)];

  Weights across, down;

  spread_weights (&down, &settings->down, false);
  spread_weights (&across, &settings->across, true);
  for (int k = 0; k < 2 * ring_rows; k++)
    ring[k] = rows.ring + k % ring_rows * rows.pitch;

  for (int y = tile.y; y < tile.y + tile.height; y += TOGETHER)
    {
      int count = ls_min (TOGETHER, tile.y + tile.height - y);

      /* Rows below the tile's reach may not exist yet; their sums are never used. */
      for (; next.y < y + TOGETHER + down.radius; next.y++)
        {
          if (next.y < y + count + down.radius)
            ls_read_shorts (&work->in[0], next, LS_BYTE_SCALE, (uint16_t *) ring[slot]);
          slot = slot + 1 < ring_rows ? slot + 1 : 0;
        }
      sum_down (&rows, ring + slot, next.count * channels, &down);
      for (int i = 0; i < count; i++)
        {
          ls_prefetch (&work->out, (LsSpan){ tile.x, y + i, tile.width });
          sum_across (ls_pixel_at (&work->out, tile.x, y + i), rows.column_sums + i * rows.pitch,
                      tile.width * channels, channels, &across);
        }
    }
}

const LsRoutine LS_CPU (ls_smooth_bytes) = { tiling, run };
