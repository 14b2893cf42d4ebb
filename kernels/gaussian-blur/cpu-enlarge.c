/* The spline. Each coarse row is widened once, phase by phase, into a ring of four; each result row
 * is a weighted sum of the ring. Cost for each vector of results: about five loads. */
#include "cpu/rows.h"
#include "cpu/shuffles.h"
#include "gaussian-blur/formulas.h"

#define TILE_WIDTH 1024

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
  rows.results = ls_scratch_take (scratch, row, 4);
  return rows;
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };

  lay_out (work->settings, &scratch);
  return (LsTiling){ TILE_WIDTH, 512, scratch.used, 256 };
}

LS_INLINE void
widen (float *out, const float *cells, int groups, LsSpline spline, int phases, bool steady)
{
  for (int x = 0; x < groups; x += LS_LANES)
    {
      LsInts vectors[4];

      LS_EACH_CHANNEL (phase, phases)
        {
          const float *w = spline.weights[phase];

          vectors[phase] = ls_bits (ls_spline (
              w[0], w[1], w[2], w[3], ls_load_floats (cells + x), ls_load_floats (cells + x + 1),
              ls_load_floats (cells + x + 2), ls_load_floats (cells + x + 3), steady));
        }
      ls_zip (vectors, phases);
      LS_EACH_CHANNEL (i, phases)
        ls_store (out + x * phases + i * LS_LANES, vectors[i]);
    }
}

/* Fills out from the start of the group of pixels that holds the tile's first. */
LS_INLINE void
widen_row (const LsWork *work, const Rows *rows, LsRect tile, int y, float *out, bool steady)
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
      widen (out + at, rows->cells + at, groups, settings->across, 2, steady);
    else
      widen (out + at, rows->cells + at, groups, settings->across, 4, steady);
}

LS_INLINE void
enlarge (const LsWork *work, const Rows *rows, LsRect tile, bool steady)
{
  const LsEnlarge *settings = work->settings;
  int shift = settings->down.shift;
  int row_size = settings->working.channels * rows->pitch;
  int skipped = tile.x & ((1 << settings->across.shift) - 1);
  int next = (tile.y >> shift) + 1;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      if (shift == 0)
        widen_row (work, rows, tile, y, rows->results, steady);
      else
        {
          const float *w = settings->down.weights[y & ((1 << shift) - 1)];
          const float w0 = w[0], w1 = w[1], w2 = w[2], w3 = w[3];
          const float *ring[4];
          float *results = rows->results;

          for (; next <= (y >> shift) + 4; next++)
            widen_row (work, rows, tile, next, rows->ring + next % 4 * row_size, steady);
          for (int k = 0; k < 4; k++)
            ring[k] = rows->ring + (next + k) % 4 * row_size;
          for (ptrdiff_t start = 0; start < row_size; start += rows->pitch)
            for (ptrdiff_t x = start; x < start + skipped + tile.width; x += LS_LANES)
              ls_store (results + x, ls_bits (ls_spline (
                                         w0, w1, w2, w3, ls_load_floats (ring[0] + x),
                                         ls_load_floats (ring[1] + x), ls_load_floats (ring[2] + x),
                                         ls_load_floats (ring[3] + x), steady)));
        }
      ls_write_values (&work->out, (LsSpan){ tile.x, y, tile.width }, &settings->working,
                       rows->results + skipped, rows->pitch);
    }
}

static void
run (const LsWork *work, LsRect tile, void *memory)
{
  const LsEnlarge *settings = work->settings;
  LsScratch scratch = { memory };
  Rows rows = lay_out (settings, &scratch);

  memset (memory, 0, scratch.used);
  if (settings->steady)
    enlarge (work, &rows, tile, true);
  else
    enlarge (work, &rows, tile, false);
}

const LsRoutine LS_CPU (ls_enlarge) = { tiling, run };
