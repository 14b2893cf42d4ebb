/* The formula, one pixel at a time. */
#include "sobel/formulas.h"

#define TILE 64

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE, TILE, sizeof (LsValues) * (TILE + 2) * (TILE + 2) };
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  const LsSobel *settings = work->settings;
  LsFormat format = work->out.layout.format;
  LsValues (*values)[TILE + 2] = scratch;

  for (int y = 0; y < tile.height + 2; y++)
    for (int x = 0; x < tile.width + 2; x++)
      values[y][x] = ls_to_working (ls_load_pixel (&work->in[0], tile.x + x - 1, tile.y + y - 1),
                                    work->in[0].layout.format, settings->working);

  for (int y = 0; y < tile.height; y++)
    for (int x = 0; x < tile.width; x++)
      {
        const LsValues *above = &values[y][x];
        const LsValues *level = &values[y + 1][x];
        const LsValues *below = &values[y + 2][x];
        LsPixel pixel = { 0 };

        if (ls_has_alpha (format))
          pixel = ls_load_pixel (&work->in[1], tile.x + x, tile.y + y);
        for (int c = 0; c < settings->working.channels; c++)
          {
            LsNeighbours around = { above[0].c[c], above[1].c[c], above[2].c[c], level[0].c[c],
                                    level[2].c[c], below[0].c[c], below[1].c[c], below[2].c[c] };

            pixel.c[c] = ls_sobel (around, format, *settings);
          }
        for (int c = settings->working.channels; c < ls_colors (format); c++)
          pixel.c[c] = pixel.c[0];
        ls_store_pixel (&work->out, tile.x + x, tile.y + y, pixel);
      }
}

const LsRoutine ls_sobel_serial = { tiling, run };
