/* The fixed-point FIR, on interleaved samples in 16-bit lanes: a ring of rows, summed down and then
 * along. Cost for each pair of taps: two loads, two adds and a multiply. */
#include "cpu/rows.h"
#include "gaussian-blur/formulas.h"

#define BLOCK 6
#define BLOCK_SAMPLES (BLOCK * LS_SHORT_LANES)
#define TILE_SAMPLES 768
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

  rows.ring = ls_scratch_take (scratch, (size_t) (2 * settings->down.radius + 1) * rows.pitch, 2);
  rows.column_sums = ls_scratch_take (scratch, rows.pitch, 2);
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

LS_INLINE void
sum_block (LsShorts sums[BLOCK], int vectors, const uint16_t *const *taps, ptrdiff_t offset,
           const Weights *weights)
{
  LS_UNROLLED (i, vectors)
    sums[i] = weights->bias;
  for (ptrdiff_t k = 0, last = 2 * weights->radius; k <= last; k++, last--)
    {
      const uint16_t *a = taps[k] + offset;
      const uint16_t *b = taps[last] + offset;

      LS_UNROLLED (i, vectors)
        sums[i] += ls_multiply_high (ls_load_shorts (a + i * LS_SHORT_LANES)
                                         + ls_load_shorts (b + i * LS_SHORT_LANES),
                                     weights->weights[k]);
    }
}

static void
sum_down (uint16_t *out, const uint16_t *const *taps, int count, const Weights *weights)
{
  LsShorts sums[BLOCK];
  int x = 0;

  for (; x + BLOCK_SAMPLES - LS_SHORT_LANES < count; x += BLOCK_SAMPLES)
    {
      sum_block (sums, BLOCK, taps, x, weights);
      LS_UNROLLED (i, BLOCK)
        ls_store (out + x + i * LS_SHORT_LANES, (LsInts) sums[i]);
    }
  for (; x < count; x += LS_SHORT_LANES)
    {
      sum_block (sums, 1, taps, x, weights);
      ls_store (out + x, (LsInts) sums[0]);
    }
}

static void
sum_across (uint8_t *out, const uint16_t *const *taps, int count, const Weights *weights)
{
  LsShorts sums[BLOCK];
  int x = 0;

  for (; x + BLOCK_SAMPLES <= count; x += BLOCK_SAMPLES)
    {
      sum_block (sums, BLOCK, taps, x, weights);
      LS_UNROLLED (i, BLOCK)
        ls_narrow_bytes (out + x + i * LS_SHORT_LANES, sums[i] / LS_BYTE_SCALE);
    }
  for (; x < count; x += LS_SHORT_LANES)
    {
      sum_block (sums, 1, taps, x, weights);
      ls_narrow_some_bytes (out + x, count - x, sums[0] / LS_BYTE_SCALE);
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  const LsSmoothBytes *settings = work->settings;
  Rows rows = lay_out (work, &(LsScratch){ memory });
  int channels = work->out.layout.format.channels;
  int ring_rows = 2 * settings->down.radius + 1;
  LsSpan next = { tile.x - settings->across.radius, tile.y - settings->down.radius,
                  tile.width + 2 * settings->across.radius };
  int slot = 0;
  const uint16_t *ring[2 * MAX_TAPS];
  const uint16_t *columns[MAX_TAPS];
  Weights across, down;

  spread_weights (&down, &settings->down, false);
  spread_weights (&across, &settings->across, true);
  for (int k = 0; k < 2 * ring_rows; k++)
    ring[k] = rows.ring + k % ring_rows * rows.pitch;
  for (int k = 0; k <= 2 * across.radius; k++)
    columns[k] = rows.column_sums + k * channels;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      for (; next.y <= y + down.radius; next.y++)
        {
          ls_read_shorts (&work->in[0], next, LS_BYTE_SCALE, (uint16_t *) ring[slot]);
          slot = slot + 1 < ring_rows ? slot + 1 : 0;
        }
      sum_down (rows.column_sums, ring + slot, next.count * channels, &down);
      ls_prefetch (&work->out, (LsSpan){ tile.x, y, tile.width });
      sum_across (ls_pixel_at (&work->out, tile.x, y), columns, tile.width * channels, &across);
    }
}

const LsRoutine LS_CPU (ls_smooth_bytes) = { tiling, run };
