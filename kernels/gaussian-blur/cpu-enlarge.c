/* The spline. Each coarse row is widened once, phase by phase, into a ring of four; the rows of a
 * cell are weighted sums of the ring, made together. Cost for each result: nine operations. */
#include "common/cpu/rows.h"
#include "common/cpu/shuffles.h"
#include "gaussian-blur/formulas.h"

#define TILE_WIDTH 1024
/* Results are made in stretches of this many, which stay in the first cache. */
#define STRETCH 256
#define RESULTS_PITCH ls_pitch (STRETCH, 4)

typedef struct
{
  int pitch;
  float *cells, *ring, *results;
} Rows;

static Rows
lay_out (const LsEnlarge *settings, LsScratch *scratch)
{
  Rows rows = { .pitch = ls_pitch (TILE_WIDTH + (LS_LANES << LS_MAX_SHIFT), 4) };
  size_t row = (size_t) settings->working.channels * rows.pitch;

  rows.cells = ls_scratch_take (scratch, row, 4);
  rows.ring = ls_scratch_take (scratch, 4 * row, 4);
  rows.results =
      ls_scratch_take (scratch, (settings->working.channels * RESULTS_PITCH) << LS_MAX_SHIFT, 4);
  return rows;
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };

  lay_out (work->settings, &scratch);
  return (LsTiling){ TILE_WIDTH, 512, scratch.used, 256 };
}

/* The later phases mirror the earlier, so half the weights serve, and they fit the registers. */
LS_INLINE void
blend_phases (LsInts results[4], const LsFloats cells[4], const LsSpline *spline, int phases,
              bool keeps_flat)
{
  LS_EACH_CHANNEL (phase, phases)
    {
      int mirror = phase < phases / 2 ? 0 : 3;
      const float *w = spline->weights[mirror ? phases - 1 - phase : phase];

      results[phase] =
          ls_bits (ls_spline (w[0 ^ mirror], w[1 ^ mirror], w[2 ^ mirror], w[3 ^ mirror], cells[0],
                              cells[1], cells[2], cells[3], keeps_flat));
    }
}

LS_INLINE void
widen (float *out, const float *cells, int groups, LsSpline spline, int phases, bool keeps_flat)
{
  for (int x = 0; x < groups; x += LS_LANES)
    {
      LsFloats four[4];
      LsInts vectors[4];

      LS_UNROLLED (k, 4)
        four[k] = ls_load_floats (cells + x + k);
      blend_phases (vectors, four, &spline, phases, keeps_flat);
      ls_zip (vectors, phases);
      LS_EACH_CHANNEL (i, phases)
        ls_store (out + x * phases + i * LS_LANES, vectors[i]);
    }
}

/* Fills out from the start of the group of pixels that holds the tile's first. */
LS_INLINE void
widen_row (const LsWork *work, const Rows *rows, LsRect tile, int y, float *out, bool keeps_flat)
{
  const LsEnlarge *settings = work->settings;
  int shift = settings->across.shift;
  int groups = ((tile.x + tile.width - 1) >> shift) - (tile.x >> shift) + 1;

  if (shift == 0)
    {
      ls_read_values (&work->in[0], (LsSpan){ tile.x, y, tile.width }, &settings->working, out,
                      rows->pitch);
      return;
    }

  ls_read_values (&work->in[0], (LsSpan){ (tile.x >> shift) + 1, y, groups + 3 },
                  &settings->working, rows->cells, rows->pitch);
  for (int at = 0; at < settings->working.channels * rows->pitch; at += rows->pitch)
    if (shift == 1)
      widen (out + at, rows->cells + at, groups, settings->across, 2, keeps_flat);
    else
      widen (out + at, rows->cells + at, groups, settings->across, 4, keeps_flat);
}

/* One channel of a cell's rows, which lie apart floats from each other. */
LS_INLINE void
deepen (float *out, ptrdiff_t apart, const float *const ring[4], ptrdiff_t offset, int count,
        LsSpline spline, int phases, bool keeps_flat)
{
  for (ptrdiff_t x = 0; x < count; x += LS_LANES)
    {
      LsFloats four[4];
      LsInts vectors[4];

      LS_UNROLLED (k, 4)
        four[k] = ls_load_floats (ring[k] + offset + x);
      blend_phases (vectors, four, &spline, phases, keeps_flat);
      LS_EACH_CHANNEL (i, phases)
        ls_store (out + i * apart + x, vectors[i]);
    }
}

/* Writes the tile's part of the rows that start at top. */
LS_INLINE void
write_cell (const LsWork *work, const Rows *rows, LsRect tile, int top, const float *const ring[4],
            bool keeps_flat)
{
  const LsEnlarge *settings = work->settings;
  int phases = 1 << settings->down.shift;
  ptrdiff_t apart = settings->working.channels * RESULTS_PITCH;

  for (int x = 0; x < tile.width; x += STRETCH)
    {
      int count = ls_min (STRETCH, tile.width - x);

      for (int c = 0; c < settings->working.channels; c++)
        if (phases == 2)
          deepen (rows->results + c * RESULTS_PITCH, apart, ring, c * rows->pitch + x, count,
                  settings->down, 2, keeps_flat);
        else
          deepen (rows->results + c * RESULTS_PITCH, apart, ring, c * rows->pitch + x, count,
                  settings->down, 4, keeps_flat);
      for (int y = ls_max (top, tile.y); y < ls_min (top + phases, tile.y + tile.height); y++)
        ls_write_values (&work->out, (LsSpan){ tile.x + x, y, count }, &settings->working,
                         rows->results + (y - top) * apart, RESULTS_PITCH);
    }
}

LS_INLINE void
enlarge (const LsWork *work, const Rows *rows, LsRect tile, bool keeps_flat)
{
  const LsEnlarge *settings = work->settings;
  int shift = settings->down.shift;
  int row_size = settings->working.channels * rows->pitch;
  int skipped = tile.x & ((1 << settings->across.shift) - 1);
  int next = (tile.y >> shift) + 1;

  for (int cell = tile.y >> shift; cell << shift < tile.y + tile.height; cell++)
    {
      const float *ring[4];

      if (shift == 0)
        {
          widen_row (work, rows, tile, cell, rows->ring, keeps_flat);
          ls_write_values (&work->out, (LsSpan){ tile.x, cell, tile.width }, &settings->working,
                           rows->ring + skipped, rows->pitch);
          continue;
        }
      for (; next <= cell + 4; next++)
        widen_row (work, rows, tile, next, rows->ring + next % 4 * row_size, keeps_flat);
      for (int k = 0; k < 4; k++)
        ring[k] = rows->ring + (next + k) % 4 * row_size + skipped;
      write_cell (work, rows, tile, cell << shift, ring, keeps_flat);
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  const LsEnlarge *settings = work->settings;
  LsScratch scratch = { memory };
  Rows rows = lay_out (settings, &scratch);

  memset (memory, 0, scratch.used);
  if (settings->keeps_flat)
    enlarge (work, &rows, tile, true);
  else
    enlarge (work, &rows, tile, false);
}

const LsRoutine LS_CPU (ls_enlarge) = { tiling, run };
