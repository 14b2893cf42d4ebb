/* A thread takes four pixels of each row, 16 bytes at once for 8-bit RGBA, and makes their random
 * words while it waits for them.
 *
 * For a pixel: ten multiplies of Philox, one read and one write of device memory. */
#include "common/gpu/kernel.h"
#include "noise/gpu.h"

LS_INLINE void
noise (const LsTask *task, const LsNoise *given)
{
  LsNoise settings = *given;
  LsFormat format = task->out.layout.format;
  int x = task->tile.x + 4 * LS_THREAD;
  int end = task->tile.x + task->tile.width;

  for (int y = task->tile.y; y < task->tile.y + task->tile.height && x < end; y++)
    {
      LsPacked stored[4];
      LsPixel pixels[4];
      LsPhilox words = { { 0, 0, 0, 0 } };

      ls_read_four (&task->in[0], x, y, stored);
      LS_UNROLLED (i, 4)
        {
          if (i == 0 || (x + i) % 2 == 0)
            words = ls_noise_words ((x + i) / 2, y, settings);
          pixels[i] =
              ls_noise_pixel (ls_unpack (stored[i], format), words, (x + i) % 2, format, settings);
        }
      ls_write_four (&task->out, x, y, end, pixels);
    }
}

#define NOISE_ENTRY(name, from, to) LS_ENTRY (LsNoise, name, from, to)
LS_NOISE_VARIANTS (NOISE_ENTRY)
