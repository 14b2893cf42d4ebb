/* The float FIR. Rows are converted once into a ring that stays in the cache; each result row is
 * summed down the ring and then along itself. To keep every 2nd or 4th result, the row is first
 * dealt into that many phases, so that every tap is again a plain run of floats.
 * Where every result is kept, four rows are summed at once and share their loads.
 * Cost for each vector of results: an addition for each tap. */
#include "cpu/rows.h"
#include "cpu/shuffles.h"
#include "gaussian-blur/formulas.h"

/* Vectors summed side by side, to hide the latency of the additions. */
#define BLOCK 4
#define MAX_TAPS (2 * LS_MAX_PAIRS)
#define MAX_RING (MAX_TAPS + BLOCK)

typedef struct
{
  int pitch, phase_pitch;
  float *ring, *column_sums, *phases, *results;
} Rows;

static int
count_taps (const LsTaps *taps)
{
  return taps->last - taps->first + 1;
}

static int
count_inputs (const LsTaps *taps, int results)
{
  return ((results - 1) << taps->shift) + count_taps (taps);
}

/* How many rows of results are made at once. */
static int
count_together (const LsTaps *down)
{
  return down->shift == 0 ? BLOCK : 1;
}

static int
count_ring_rows (const LsTaps *down)
{
  return count_inputs (down, count_together (down));
}

static Rows
lay_out (const LsSmooth *settings, int width, LsScratch *scratch)
{
  int columns = count_inputs (&settings->across, ls_round_up (width, LS_LANES));
  size_t channels = settings->working.channels;
  Rows rows = { .pitch = ls_pitch (ls_round_up (columns, LS_LANES << settings->across.shift), 4),
                .phase_pitch = ls_pitch ((columns >> settings->across.shift) + LS_LANES, 4) };

  rows.ring =
      ls_scratch_take (scratch, count_ring_rows (&settings->down) * channels * rows.pitch, 4);
  rows.column_sums = ls_scratch_take (scratch, BLOCK * rows.pitch, 4);
  rows.phases = ls_scratch_take (scratch, rows.phase_pitch << settings->across.shift, 4);
  rows.results = ls_scratch_take (scratch, BLOCK * channels * rows.pitch, 4);
  return rows;
}

static LsTiling
tiling (const LsWork *work)
{
  const LsSmooth *settings = work->settings;
  int width = 512 >> settings->across.shift;
  LsScratch scratch = { 0 };

  lay_out (settings, width, &scratch);
  return (LsTiling){ width, 512 >> settings->down.shift, scratch.used };
}

LS_INLINE void
sum_block (float *out, const float *const *taps, ptrdiff_t offset, const LsTaps *settings,
           int vectors, bool steady)
{
  int last = settings->last - settings->first;
  int pairs = ls_pairs (settings->first, settings->last);
  LsFloats sums[BLOCK], centres[BLOCK];

  LS_UNROLLED (i, vectors)
    {
      ptrdiff_t at = offset + i * LS_LANES;

      centres[i] = ls_load_floats (taps[pairs - 1] + at);
      sums[i] = ls_pair_term (settings->weights[0], ls_load_floats (taps[0] + at),
                              ls_load_floats (taps[last] + at), centres[i], steady);
    }
  for (int k = 1; k < pairs; k++)
    {
      const float *a = taps[k] + offset;
      const float *b = taps[last - k] + offset;

      LS_UNROLLED (i, vectors)
        sums[i] += ls_pair_term (settings->weights[k], ls_load_floats (a + i * LS_LANES),
                                 ls_load_floats (b + i * LS_LANES), centres[i], steady);
    }
  LS_UNROLLED (i, vectors)
    ls_store (out + i * LS_LANES, ls_bits (ls_finish_sum (sums[i], centres[i], steady)));
}

LS_INLINE void
sum_row_as (float *out, const float *const *taps, ptrdiff_t offset, int count,
            const LsTaps *settings, bool steady)
{
  int x = 0;

  for (; x + (BLOCK - 1) * LS_LANES < count; x += BLOCK * LS_LANES)
    sum_block (out + x, taps, offset + x, settings, BLOCK, steady);
  for (; x < count; x += LS_LANES)
    sum_block (out + x, taps, offset + x, settings, 1, steady);
}

/* out[x] is the weighted sum of taps[...][offset + x]. */
static void
sum_row (float *out, const float *const *taps, ptrdiff_t offset, int count, const LsTaps *settings,
         bool steady)
{
  if (steady)
    sum_row_as (out, taps, offset, count, settings, true);
  else
    sum_row_as (out, taps, offset, count, settings, false);
}

/* BLOCK rows of sum_row(), each starting one tap later than the one before. The upper and the lower
 * taps of a pair each slide through BLOCK registers. */
LS_INLINE void
sum_rows_as (float *out, ptrdiff_t pitch, const float *const *taps, ptrdiff_t offset, int count,
             const LsTaps *settings, bool steady)
{
  ptrdiff_t radius = settings->last;

  for (ptrdiff_t x = offset; x < offset + count; x += LS_LANES, out += LS_LANES)
    {
      LsFloats sums[BLOCK], centres[BLOCK], upper[BLOCK], lower[BLOCK];

      LS_UNROLLED (i, BLOCK)
        {
          centres[i] = ls_load_floats (taps[radius + i] + x);
          upper[i] = ls_load_floats (taps[i] + x);
          lower[i] = ls_load_floats (taps[2 * radius + i] + x);
          sums[i] = ls_pair_term (settings->weights[0], upper[i], lower[i], centres[i], steady);
        }
      LS_UNROLLED (k, LS_MAX_PAIRS - 1)
        {
          if (k == radius)
            break;
          LS_UNROLLED (i, BLOCK - 1)
            {
              upper[i] = upper[i + 1];
              lower[BLOCK - 1 - i] = lower[BLOCK - 2 - i];
            }
          upper[BLOCK - 1] = ls_load_floats (taps[k + BLOCK] + x);
          lower[0] = ls_load_floats (taps[2 * radius - 1 - k] + x);
          LS_UNROLLED (i, BLOCK)
            sums[i] +=
                ls_pair_term (settings->weights[k + 1], upper[i], lower[i], centres[i], steady);
        }
      LS_UNROLLED (i, BLOCK)
        ls_store (out + i * pitch, ls_bits (ls_finish_sum (sums[i], centres[i], steady)));
    }
}

static void
sum_down (const Rows *rows, const float *const *ring, int channel, int count,
          const LsSmooth *settings)
{
  float *out = rows->column_sums;
  int offset = channel * rows->pitch;

  if (settings->down.shift > 0)
    sum_row (out, ring, offset, count, &settings->down, settings->steady);
  else if (settings->steady)
    sum_rows_as (out, rows->pitch, ring, offset, count, &settings->down, true);
  else
    sum_rows_as (out, rows->pitch, ring, offset, count, &settings->down, false);
}

LS_INLINE void
deal_phases (const Rows *rows, const float *row, int columns, int phases)
{
  for (int x = 0; x * phases < columns; x += LS_LANES)
    {
      LsInts vectors[4];

      LS_EACH_CHANNEL (i, phases)
        vectors[i] = ls_load (row + x * phases + i * LS_LANES);
      ls_unzip (vectors, phases);
      LS_EACH_CHANNEL (i, phases)
        ls_store (rows->phases + i * rows->phase_pitch + x, vectors[i]);
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  const LsSmooth *settings = work->settings;
  const LsTaps *across = &settings->across;
  const LsTaps *down = &settings->down;
  LsScratch scratch = { memory };
  Rows rows = lay_out (settings, tile.width, &scratch);
  int channels = settings->working.channels;
  int ring_rows = count_ring_rows (down);
  int together = count_together (down);
  int phases = 1 << across->shift;
  LsSpan next = { (tile.x << across->shift) + across->first, (tile.y << down->shift) + down->first,
                  count_inputs (across, tile.width) };
  int slot = 0;
  /* The ring's rows twice over, so that any of them starts a list of all. */
  const float *ring[2 * MAX_RING];
  const float *columns[MAX_TAPS];

  /* Lanes past the end are summed too, and stale bits there could be slow denormals. */
  memset (memory, 0, scratch.used);
  for (int k = 0; k < 2 * ring_rows; k++)
    ring[k] = rows.ring + k % ring_rows * channels * rows.pitch;
  for (int k = 0; k < count_taps (across); k++)
    columns[k] = phases == 1 ? rows.column_sums + k
                             : rows.phases + k % phases * rows.phase_pitch + k / phases;

  for (int y = tile.y; y < tile.y + tile.height; y += together)
    {
      int count = ls_min (together, tile.y + tile.height - y);

      /* Rows below the tile's reach may not exist yet; their sums are never used. */
      for (; next.y <= ((y + together - 1) << down->shift) + down->last; next.y++)
        {
          if (next.y <= ((y + count - 1) << down->shift) + down->last)
            ls_read_values (&work->in[0], next, &settings->working, (float *) ring[slot],
                            rows.pitch);
          slot = slot + 1 < ring_rows ? slot + 1 : 0;
        }
      for (int c = 0; c < channels; c++)
        {
          sum_down (&rows, ring + slot, c, next.count, settings);
          for (int i = 0; i < count; i++)
            {
              if (phases == 2)
                deal_phases (&rows, rows.column_sums + i * rows.pitch, next.count, 2);
              else if (phases == 4)
                deal_phases (&rows, rows.column_sums + i * rows.pitch, next.count, 4);
              sum_row (rows.results + (i * channels + c) * rows.pitch, columns,
                       phases == 1 ? i * rows.pitch : 0, tile.width, across, settings->steady);
            }
        }
      for (int i = 0; i < count; i++)
        ls_write_values (&work->out, (LsSpan){ tile.x, y + i, tile.width }, &settings->working,
                         rows.results + i * channels * rows.pitch, rows.pitch);
    }
}

const LsRoutine LS_CPU (ls_smooth) = { tiling, run };
