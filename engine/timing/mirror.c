#include "timing/mirror.h"

static int
mirror (int place, int length)
{
  return place / length % 2 == 0 ? place % length : length - 1 - place % length;
}

LinseedImage *
ls_crop_or_mirror (LinseedImage *source, int width, int height, GError **error)
{
  LsFormat format = source->shape.format;
  LsRect kept = { 0, 0, MIN (width, source->shape.width), MIN (height, source->shape.height) };
  gsize size = linseed_image_get_pixel_size (source);

  if (source->read == NULL && width == source->shape.width && height == source->shape.height)
    return linseed_image_ref (source);

  g_autoptr (LinseedImage) image =
      ls_image_new_blank (width, height, format.channels, format.sample, format.linear, error);

  if (image == NULL || !ls_image_read (source, kept, image->owned, image->stride, error))
    return NULL;
  for (int y = 0; y < height; y++)
    {
      guint8 *row = (guint8 *) image->owned + y * image->stride;

      if (y >= kept.height)
        memcpy (row, image->pixels + mirror (y, kept.height) * image->stride, image->stride);
      else
        for (int x = kept.width; x < width; x++)
          memcpy (row + x * size, row + mirror (x, kept.width) * size, size);
    }
  return g_steal_pointer (&image);
}
