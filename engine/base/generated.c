/* A picture to time filters on. Oil paint's speed depends on how often the commonest shade changes,
 * so it needs what photos have: slow shading, outlined shapes, texture in places, and grain. */
#include "base/image.h"
#include "common/pixel.h"

/* The picture repeats at this distance, so that a large one costs little more than a copy. */
#define PERIOD 1024

static int
hash (guint x, guint y, guint layer)
{
  guint32 h = x * 0x9e3779b1u ^ y * 0x85ebca77u ^ layer * 0xc2b2ae3du;

  h = (h ^ h >> 15) * 0x2c1b3c6du;
  return (int) (((h ^ h >> 12) * 0x297a2d39u) >> 16) - 32768;
}

/* Random heights of +-32768, 2^shift pixels apart, joined by slopes. */
static int
hills (int x, int y, int shift, guint layer)
{
  int cell = 1 << shift;
  int wrap = (PERIOD >> shift) - 1;
  int rows[2];

  for (int i = 0; i < 2; i++)
    rows[i] = (hash (x >> shift, ((y >> shift) + i) & wrap, layer) * (cell - x % cell)
               + hash (((x >> shift) + 1) & wrap, ((y >> shift) + i) & wrap, layer) * (x % cell))
              / cell;
  return (rows[0] * (cell - y % cell) + rows[1] * (y % cell)) / cell;
}

static LsPixel
paint (int x, int y, LsFormat format)
{
  int shape = (hills (x, y, 7, 0) + hills (x, y, 4, 1) / 8 + 65536) / 16384;
  int texture = shape % 2 != 0 ? hills (x, y, 2, 2) / 5 + hills (x, y, 4, 3) / 4 : 0;
  int shade = 30000 + hash (shape, 0, 4) / 2 + hills (x, y, 8, 5) / 3 + texture;
  LsPixel pixel = { 0 };

  for (int c = 0; c < format.channels; c++)
    {
      int sample = c == ls_colors (format)
                       ? 65535
                       : shade + hash (shape, c, 6) / 5 + hash (x, y, 7 + c) / 48;
      float value = ls_clip ((float) sample / 65535, 1);

      if (format.linear && c < ls_colors (format))
        value = ls_decode (value, FALSE);
      pixel.c[c] = ls_value_sample (value * ls_full (format), format);
    }
  return pixel;
}

LinseedImage *
linseed_image_new_generated (int width, int height, int channels, LinseedSample sample,
                             LinseedLight light, GError **error)
{
  LinseedImage *image = ls_image_new_blank (width, height, channels, sample, light, error);

  if (image == NULL)
    return NULL;

  LsFormat format = image->shape.format;
  LsPlane plane = ls_whole_plane (image->shape, image->owned, image->stride);

  for (int y = 0; y < height; y++)
    {
      guint8 *row = ls_pixel_at (&plane, 0, y);

      if (y >= PERIOD)
        {
          memcpy (row, ls_pixel_at (&plane, 0, y - PERIOD), image->stride);
          continue;
        }
      for (int x = 0; x < MIN (width, PERIOD); x++)
        ls_store_pixel (&plane, x, y, paint (x, y, format));
      for (int x = PERIOD; x < width; x += PERIOD)
        memcpy (ls_pixel_at (&plane, x, y), row,
                (gsize) MIN (PERIOD, width - x) * ls_pixel_stride (format));
    }
  return image;
}
