/* The formula, one pixel at a time. */
#include "noise/formulas.h"

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ 512, 32 };
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsNoise *noise = work->settings;
  LsPhilox words = { 0 };

  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      {
        if (x == tile.x || x % 2 == 0)
          words = ls_noise_words (x / 2, y, *noise);
        ls_store_pixel (&work->out, x, y,
                        ls_noise_pixel (ls_load_pixel (&work->in[0], x, y), words, x % 2,
                                        work->out.layout.format, *noise));
      }
}

const LsRoutine ls_noise_serial = { tiling, run };
