/* A fresh histogram of the whole square for each sample. */
#include "common/routine.h"
#include "surface-blur/formulas.h"

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ 64, ((const LsSurface *) work->settings)->radius < 16 ? 32 : 2, 0 };
}

static void
count_square (int32_t *histogram, const LsPlane *ballots, int x, int y, int channel,
              const LsSurface *settings)
{
  LsExtent across = ls_extent (x, settings->radius, ballots->layout.width);
  LsExtent down = ls_extent (y, settings->radius, ballots->layout.height);

  memset (histogram, 0, settings->bins * sizeof *histogram);
  for (int v = down.first; v <= down.last; v++)
    for (int u = across.first; u <= across.last; u++)
      {
        LsSurfacePlace place =
            ls_surface_place (ls_surface_read (ballots, u, v, channel), settings);
        float votes = ls_surface_read (ballots, u, v, ls_colors (ballots->layout.format));
        int upper = ls_surface_upper_votes (place, votes);
        int repeats = (int) (ls_repeats (across, u) * ls_repeats (down, v));

        histogram[place.bin] += ((int) votes - upper) * repeats;
        histogram[place.bin + 1] += upper * repeats;
      }
}

static LsSurfaceSums
sum_bins (const int32_t *histogram, float level, const LsSurface *settings)
{
  LsSurfaceSums parts[LS_GROUP];

  for (int part = 0; part < LS_GROUP; part++)
    parts[part] = ls_surface_sum_bins (histogram, 1, part, level, settings);
  return ls_surface_join (parts, 1);
}

float
ls_surface_shift_of_whole (const int32_t *histogram, float level, const LsSurface *settings)
{
  return ls_surface_shift (sum_bins (histogram, level, settings));
}

static float
find_shift (const LsPlane *ballots, int x, int y, int channel, const LsSurface *settings)
{
  int32_t histogram[LS_SURFACE_MAX_BINS];
  LsSurfaceSums parts[LS_GROUP];
  float level = ls_surface_read (ballots, x, y, channel);

  count_square (histogram, ballots, x, y, channel, settings);

  LsSurfaceSums sums = sum_bins (histogram, level, settings);

  if (!ls_surface_doubts (histogram, 1, sums, level, settings))
    return ls_surface_shift (sums);
  for (int part = 0; part < LS_GROUP; part++)
    parts[part] = ls_surface_sum_taps (ballots, x, y, channel, part, settings);
  return ls_surface_shift (ls_surface_join (parts, 1));
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  LsFormat format = work->out.layout.format;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      {
        LsPixel pixel = ls_load_pixel (&work->in[1], x, y);

        for (int c = 0; c < ls_colors (format); c++)
          pixel.c[c] = ls_surface_finish (
              pixel.c[c], find_shift (&work->in[0], x, y, c, work->settings), format);
        ls_store_pixel (&work->out, x, y, pixel);
      }
}

const LsRoutine ls_surface_serial = { tiling, run };
