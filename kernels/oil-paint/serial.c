/* The definition written out: a fresh histogram for each pixel, (2 radius + 1)^2 votes. */
#include "oil-paint/formulas.h"

#define TILE_WIDTH 64

typedef struct
{
  int bin;
  int weight;
  LsPixel pixel;
} Vote;

static LsTiling
tiling (const LsWork *work)
{
  const LsOilPaint *settings = work->settings;
  int margins = 2 * settings->radius;
  int height = settings->radius < 16 ? 32 : 2; /* keeps a tile brief enough to cancel */

  return (LsTiling){ TILE_WIDTH, height,
                     sizeof (Vote) * (TILE_WIDTH + margins) * (height + margins) };
}

/* window is the top left vote of the pixel's square. */
static LsPixel
paint (const Vote *window, int pitch, const LsOilPaint *settings, LsFormat format)
{
  int side = 2 * settings->radius + 1;
  uint32_t votes[256];
  int fullest_bin = 0;

  memset (votes, 0, settings->levels * sizeof *votes);
  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      votes[window[y * pitch + x].bin] += window[y * pitch + x].weight;
  for (int bin = 1; bin < settings->levels; bin++)
    if (votes[bin] > votes[fullest_bin])
      fullest_bin = bin;

  int64_t sums[3] = { 0 };
  int64_t low_sums[3] = { 0 };

  for (int y = 0; y < side; y++)
    for (const Vote *vote = window + y * pitch; vote < window + y * pitch + side; vote++)
      for (int c = 0; c < ls_colors (format) && vote->bin == fullest_bin; c++)
        {
          int32_t sample = vote->pixel.c[c];
          int32_t low = 0;

          if (format.sample == LS_FLOAT)
            ls_oil_split (sample, &sample, &low);
          sums[c] += (int64_t) sample * vote->weight;
          low_sums[c] += (int64_t) low * vote->weight;
        }

  LsPixel pixel = window[settings->radius * (pitch + 1)].pixel;
  int64_t most = votes[fullest_bin];

  for (int c = 0; c < ls_colors (format) && most > 0; c++)
    pixel.c[c] = format.sample == LS_FLOAT ? ls_oil_keep_huge (
                     pixel.c[c], ls_bits (ls_oil_float_mean (sums[c], low_sums[c], most)))
                                           : (int32_t) ((2 * sums[c] + most) / (2 * most));
  return pixel;
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsOilPaint *settings = work->settings;
  LsFormat format = work->out.layout.format;
  int radius = settings->radius;
  int pitch = tile.width + 2 * radius;
  Vote *votes = scratch;

  for (int y = 0; y < tile.height + 2 * radius; y++)
    for (int x = 0; x < pitch; x++)
      {
        LsPixel pixel = ls_load_pixel (&work->in[0], tile.x - radius + x, tile.y - radius + y);

        votes[y * pitch + x] =
            (Vote){ ls_oil_bin (pixel, format, settings->levels), ls_votes (pixel, format), pixel };
      }

  for (int y = 0; y < tile.height; y++)
    for (int x = 0; x < tile.width; x++)
      ls_store_pixel (&work->out, tile.x + x, tile.y + y,
                      paint (&votes[y * pitch + x], pitch, settings, format));
}

const LsRoutine ls_oil_paint_serial = { tiling, run };
