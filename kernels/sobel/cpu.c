/* One sweep over a ring of three rows; the square root sets the pace. Opaque 8-bit tiles that need
 * no conversion stay interleaved in 16-bit lanes, where every sum is as exact as in floats. */
#include "cpu/rows.h"
#include "sobel/formulas.h"

#define TILE_WIDTH 512
#define PITCH ls_pitch (TILE_WIDTH + 2, 4)
#define ROW_SIZE (4 * PITCH)

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 64, sizeof (float) * 4 * ROW_SIZE };
}

LS_INLINE void
find_edges (int32_t *out, const float *above, const float *level, const float *below, int count,
            LsFormat format, LsSobel settings)
{
  for (int x = 0; x < count; x += LS_LANES)
    {
      LsNeighbours around = {
        ls_load_floats (above + x),     ls_load_floats (above + x + 1),
        ls_load_floats (above + x + 2), ls_load_floats (level + x),
        ls_load_floats (level + x + 2), ls_load_floats (below + x),
        ls_load_floats (below + x + 1), ls_load_floats (below + x + 2),
      };

      ls_store (out + x, ls_sobel (around, format, settings));
    }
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
                      *settings);
        }
      for (int c = settings->working.channels; c < ls_colours (format); c++)
        memcpy (samples + c * PITCH, samples, tile.width * sizeof *samples);
      ls_write_samples (&work->out, span, samples, PITCH);
    }
}

LS_INLINE void
find_byte_edges (uint8_t *out, const uint16_t *const rows[3], ptrdiff_t count, ptrdiff_t step,
                 LsSobel settings)
{
  const LsFormat bytes = { LS_U8, 1, 0 };
  const uint16_t *above = rows[0], *level = rows[1], *below = rows[2];
  LsShorts keep_across = ls_shorts (settings.direction == LS_SOBEL_Y ? 0 : 0xffff);
  LsShorts keep_down = ls_shorts (settings.direction == LS_SOBEL_X ? 0 : 0xffff);
  LsLongs alpha = (LsLongs){ 0 }
                  + (step == 4   ? 0xff000000000000
                     : step == 2 ? 0xff000000ff0000
                                 : 0);

  for (ptrdiff_t x = 0; x < count; x += LS_SHORT_LANES)
    {
      LsShorts falling = ls_load_shorts (below + x + 2 * step) - ls_load_shorts (above + x);
      LsShorts rising = ls_load_shorts (above + x + 2 * step) - ls_load_shorts (below + x);
      LsShorts across = ls_load_shorts (level + x + 2 * step) - ls_load_shorts (level + x);
      LsShorts down = ls_load_shorts (below + x + step) - ls_load_shorts (above + x + step);
      LsInts halves[2];

      ls_sum_of_squares ((falling + rising + 2 * across) & keep_across,
                         (falling - rising + 2 * down) & keep_down, halves);
      for (int half = 0; half < 2; half++)
        halves[half] = ls_sobel_sample (ls_sqrt (ls_to_floats (halves[half])), bytes, settings);
      ls_narrow_some_bytes (out + x, (int) (count - x), ls_join_halves (halves) | (LsShorts) alpha);
    }
}

static void
run_on_bytes (const LsWork *work, LsRect tile, uint16_t *ring)
{
  const LsSobel *settings = work->settings;
  int channels = work->out.layout.format.channels;

  memset (ring, 0, sizeof *ring * 3 * ROW_SIZE);
  for (int i = 0; i < tile.height + 2; i++)
    {
      LsSpan span = { tile.x, tile.y + i - 2, tile.width };

      ls_read_shorts (&work->in[0], (LsSpan){ span.x - 1, span.y + 1, span.count + 2 }, 1,
                      ring + i % 3 * ROW_SIZE);
      if (i < 2)
        continue;

      const uint16_t *rows[3] = { ring + (i - 2) % 3 * ROW_SIZE, ring + (i - 1) % 3 * ROW_SIZE,
                                  ring + i % 3 * ROW_SIZE };
      uint8_t *out = ls_pixel_at (&work->out, span.x, span.y);

      ls_prefetch (&work->out, span);
      if (settings->direction == LS_SOBEL_BOTH && settings->gain == 1 && !settings->invert)
        find_byte_edges (out, rows, tile.width * channels, channels, (LsSobel){ .gain = 1 });
      else
        find_byte_edges (out, rows, tile.width * channels, channels,
                         (LsSobel){ { 0 }, settings->direction, settings->invert, settings->gain });
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSobel *settings = work->settings;
  LsFormat format = work->in[0].layout.format;

  if (format.sample == LS_U8 && !format.linear && !settings->working.linear
      && !settings->working.gray && ls_is_opaque (&work->in[0], tile, 1))
    run_on_bytes (work, tile, scratch);
  else
    run_on_values (work, tile, scratch);
}

const LsRoutine LS_CPU (ls_sobel) = { tiling, run };
