/* A fresh histogram of the whole disc for each pixel. */
#include "oilify/formulas.h"

static LsTiling
tiling (const LsWork *work)
{
  const LsOilify *settings = work->settings;

  return (LsTiling){ 64, settings->radius < 16 ? 32 : 2, 0 };
}

static LsPixel
paint (const LsWork *work, int x, int y)
{
  const LsOilify *settings = work->settings;
  const LsPlane *ballots = &work->in[0], *image = &work->in[1];
  int radius = settings->radius;
  LsPixel bins[256];
  LsValues blend = { 0 }, excess = { 0 };
  int most_votes = 0, has_excess = 0;

  memset (bins, 0, settings->levels * sizeof *bins);
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++)
      if (dx * dx + dy * dy <= radius * radius)
        {
          LsPixel ballot = ls_load_pixel (ballots, x + dx, y + dy);
          LsPixel *entry = &bins[ballot.c[3] & 255];

          for (int c = 0; c < 3; c++)
            entry->c[c] += ballot.c[c];
          entry->c[3] += ls_oilify_votes (ballot.c[3]);
          has_excess |= ballot.c[3] < 0;
          most_votes = ls_max (most_votes, entry->c[3]);
        }

  for (int bin = 0; bin < settings->levels; bin++)
    if (bins[bin].c[3] > 0)
      ls_oilify_blend (&blend, bins[bin], ls_oilify_scale (most_votes), settings->exponent,
                       settings->min_share);
  if (has_excess)
    excess = ls_oilify_blend_excess (ballots, image, x, y, (const int32_t *) bins + 3, 4, settings);
  return ls_oilify_finish (blend, excess, ls_load_pixel (image, x, y), image->layout.format,
                           settings->unit);
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      ls_store_pixel (&work->out, x, y, paint (work, x, y));
}

const LsRoutine ls_oilify_serial = { tiling, run };
