/* One sweep over a ring of three rows of working values; the square root sets the pace. */
#include "sobel/cpu.h"

/* Vectors worked on side by side, to hide the latency of the root. */
#define BLOCK 4
#define TILE_WIDTH 512
#define PITCH ls_pitch (TILE_WIDTH + 2, 4)
#define ROW_SIZE (4 * PITCH)

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 64, sizeof (float) * 4 * ROW_SIZE };
}

LS_INLINE LsNeighbours
load_neighbours (const float *above, const float *level, const float *below, ptrdiff_t x)
{
  return (LsNeighbours){
    ls_load_floats (above + x),     ls_load_floats (above + x + 1), ls_load_floats (above + x + 2),
    ls_load_floats (level + x),     ls_load_floats (level + x + 2), ls_load_floats (below + x),
    ls_load_floats (below + x + 1), ls_load_floats (below + x + 2),
  };
}

LS_INLINE void
find_edges_as (int32_t *out, const float *above, const float *level, const float *below, int count,
               LsFormat format, LsSobel settings)
{
  for (int start = 0; start < count; start += BLOCK * LS_LANES)
    {
      LsInts samples[BLOCK];

      LS_UNROLLED (i, BLOCK)
        samples[i] = ls_sobel_up_to_white (
            load_neighbours (above, level, below, start + i * LS_LANES), format, settings);
      LS_UNROLLED (i, BLOCK)
        ls_store (out + start + i * LS_LANES, samples[i]);
    }
  for (int x = 0; format.sample == LS_FLOAT && x < count; x += LS_LANES)
    ls_store (out + x,
              ls_sobel_past_white (ls_load (out + x), load_neighbours (above, level, below, x),
                                   format, settings));
}

/* The default settings get loops with no branch in them. */
static void
find_edges (int32_t *out, const float *above, const float *level, const float *below, int count,
            LsFormat format, const LsSobel *settings)
{
  const LsSobel plain = { .gain = 1 };
  bool is_plain = ls_sobel_is_plain (settings) && !settings->working.linear;

  if (is_plain && !format.linear && format.sample == LS_U8)
    find_edges_as (out, above, level, below, count, (LsFormat){ LS_U8, 1, 0 }, plain);
  else if (is_plain && !format.linear && format.sample == LS_U16)
    find_edges_as (out, above, level, below, count, (LsFormat){ LS_U16, 1, 0 }, plain);
  else if (!is_plain || settings->working.gray || format.sample != LS_FLOAT)
    find_edges_as (out, above, level, below, count, format, *settings);
  else if (format.linear)
    find_edges_as (out, above, level, below, count, (LsFormat){ LS_FLOAT, 1, 1 }, plain);
  else
    find_edges_as (out, above, level, below, count, (LsFormat){ LS_FLOAT, 1, 0 }, plain);
}

static void
run_on_values (const LsWork *work, LsRect tile, float *ring)
{
  const LsSobel *settings = work->settings;
  LsFormat format = work->out.layout.format;
  int32_t *samples = (int32_t *) (ring + 3 * ROW_SIZE);

  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  memset (ring, 0, sizeof *ring * 3 * ROW_SIZE);
  for (int i = 0; i < tile.height + 2; i++)
    {
      LsSpan span = { tile.x, tile.y + i - 2, tile.width };

      ls_read_values (&work->in[0], (LsSpan){ span.x - 1, span.y + 1, span.count + 2 },
                      &settings->working, ring + i % 3 * ROW_SIZE, PITCH);
      if (i < 2)
        continue;

      if (ls_has_alpha (format))
        ls_read_samples (&work->in[1], span, samples, PITCH);
      for (int c = 0; c < settings->working.channels; c++)
        {
          const float *rows = ring + c * PITCH;

          find_edges (samples + c * PITCH, rows + (i - 2) % 3 * ROW_SIZE,
                      rows + (i - 1) % 3 * ROW_SIZE, rows + i % 3 * ROW_SIZE, tile.width, format,
                      settings);
        }
      for (int c = settings->working.channels; c < ls_colors (format); c++)
        memcpy (samples + c * PITCH, samples, tile.width * sizeof *samples);
      ls_write_samples (&work->out, span, samples, PITCH);
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  int done = ls_sobel_integers (work, tile);

  if (done < tile.height)
    run_on_values (work, (LsRect){ tile.x, tile.y + done, tile.width, tile.height - done },
                   scratch);
}

const LsRoutine LS_CPU (ls_sobel) = { tiling, run };
