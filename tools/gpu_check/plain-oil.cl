/* Oil paint as it is usually written, to time ours against: a thread to a pixel of 8-bit RGBA, with
 * a histogram of its own that it fills from the whole window. */
#include "oil-paint/formulas.h"

#define MAX_LEVELS 32

typedef struct
{
  int width, height;
  LsOilPaint oil;
} Settings;

LS_KERNEL (256)
plain_oil (LS_GLOBAL const uint32_t *in, LS_GLOBAL uint32_t *out,
           LS_BY_VALUE Settings settings LS_SHARED_ARGUMENT)
{
  int index = LS_BLOCK * LS_THREADS + LS_THREAD;
  int x = index % settings.width, y = index / settings.width;
  int radius = settings.oil.radius;
  LsFormat format = { LS_U8, 4, 0 };
  uint32_t sums[MAX_LEVELS][4] = { { 0 } };

  if (y >= settings.height)
    return;
  for (int row = y - radius; row <= y + radius; row++)
    for (int column = x - radius; column <= x + radius; column++)
      {
        int word = (int) in[ls_clamp (row, 0, settings.height - 1) * settings.width
                            + ls_clamp (column, 0, settings.width - 1)];
        LsPixel pixel = { { word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24 & 255 } };
        int bin = ls_oil_bin (pixel, format, settings.oil.levels);

        LS_UNROLLED (c, 4)
          sums[bin][c] += (c < 3 ? pixel.c[c] : 1) * pixel.c[3];
      }

  int fullest_bin = 0;

  for (int bin = 1; bin < settings.oil.levels; bin++)
    if (sums[bin][3] > sums[fullest_bin][3])
      fullest_bin = bin;

  uint32_t votes = sums[fullest_bin][3];
  uint32_t result = votes > 0 ? in[index] & 0xff000000 : in[index];

  for (int c = 0; c < 3 && votes > 0; c++)
    result |= (sums[fullest_bin][c] + votes / 2) / votes << 8 * c;
  out[index] = result;
}
