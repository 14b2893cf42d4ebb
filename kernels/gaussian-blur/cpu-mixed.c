/* Shares a tile between the fixed-point FIR and the float one. Opaque rows need only the first. The
 * rest is made in floats, and made again in fixed point wherever that came out opaque. */
#include "gaussian-blur/cpu-bytes.h"

/* Low enough for the floats' results to be still in the cache when they are looked through. */
#define BAND 128
/* The pixels that are looked at together. */
#define GROUP (4 * LS_LANES)

static LsTiling
tiling (const LsWork *work)
{
  int channels = work->out.layout.format.channels;
  LsWork floats = ls_float_work (work);
  size_t for_floats = channels == 4 ? LS_CPU (ls_smooth).tiling (&floats).scratch : 0;
  size_t for_bytes = ls_sweep_scratch (work->settings, LS_SWEEP_SAMPLES);

  return (LsTiling){ LS_SWEEP_SAMPLES / channels, 512,
                     for_floats > for_bytes ? for_floats : for_bytes, 256 };
}

/* A rectangle that holds every opaque pixel of the band. It may be empty. */
static LsRect
bound_opaque (const LsPlane *plane, LsRect band)
{
  int left = band.width, right = 0, top = band.height, bottom = 0;

  if (band.width < GROUP)
    return band;
  for (int y = 0; y < band.height; y++)
    {
      const uint8_t *row = ls_pixel_at (plane, band.x, band.y + y);

      LS_EACH_VECTOR (x, band.width, GROUP)
        {
          LsInts opaque = { 0 };

          LS_UNROLLED (i, GROUP / LS_LANES)
            opaque |= ls_load (row + 4 * x + i * LS_VECTOR_SIZE) >> 24 == -1;
          if (ls_any_unlikely (opaque))
            {
              left = ls_min (left, x);
              right = ls_max (right, x + GROUP);
              top = ls_min (top, y);
              bottom = y + 1;
            }
        }
    }
  return (LsRect){ band.x + left, band.y + top, right - left, bottom - top };
}

static void
smooth_band (const LsWork *work, LsRect band, void *scratch)
{
  LsWork floats = ls_float_work (work);
  int widest = LS_CPU (ls_smooth).tiling (&floats).width;

  for (int x = 0; x < band.width; x += widest)
    {
      LsRect part = { band.x + x, band.y, ls_min (widest, band.width - x), band.height };

      LS_CPU (ls_smooth).run (&floats, part, scratch);
      part = bound_opaque (&work->out, part);
      if (part.width > 0)
        ls_sweep_mixed (work, part, scratch);
    }
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  for (int y = tile.y, end = tile.y + tile.height; y < end; y += BAND)
    {
      y += ls_sweep_opaque (work, (LsRect){ tile.x, y, tile.width, end - y }, scratch);
      if (y < end)
        smooth_band (work, (LsRect){ tile.x, y, tile.width, ls_min (BAND, end - y) }, scratch);
    }
}

const LsRoutine LS_CPU (ls_smooth_bytes) = { tiling, run };
