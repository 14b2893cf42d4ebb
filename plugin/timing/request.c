#include "config.h"

#include "request.h"

#include "apply.h"
#include "drawable.h"
#include "in-gimp.h"

#include <glib/gi18n-lib.h>

Request *
request_new (LinseedRecipe *recipe)
{
  Request *request = g_new (Request, 1);

  *request = (Request){ recipe, g_ptr_array_new_with_free_func (g_free),
                        .sizes = g_array_new (FALSE, FALSE, sizeof (StudySize)),
                        .blocks = g_array_new (FALSE, FALSE, sizeof (guint)) };
  return request;
}

void
request_free (Request *request)
{
  linseed_recipe_free (request->recipe);
  g_ptr_array_unref (request->devices);
  g_array_unref (request->sizes);
  g_array_unref (request->blocks);
  g_free (request);
}

LinseedComparison *
request_new_comparison (const Request *request)
{
  return linseed_comparison_new (request->recipe, request->runs, 0, 0);
}

/* Sets pixels to the memory behind the image. */
static LinseedImage *
read_drawable (HostItem item, void **pixels, GError **error)
{
  if (!apply_check_present (&item, 1, error))
    return NULL;

  g_autoptr (Drawable) drawable = drawable_open (item);
  const Source *source = &drawable->source;
  PixelFormat format = source->format;
  gsize stride = (gsize) source->extent.width * babl_format_get_bytes_per_pixel (format.babl);

  if ((*pixels = g_try_malloc_n (source->extent.height, stride)) == NULL)
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY,
                   _ ("there is not enough memory for a copy of the layer"));
      return NULL;
    }
  gegl_buffer_get (source->buffer, &source->extent, 1, format.babl, *pixels, (int) stride,
                   GEGL_ABYSS_NONE);
  return linseed_image_new_from_memory (source->extent.width, source->extent.height,
                                        format.channels, format.sample, format.light, *pixels,
                                        stride, error);
}

gboolean
request_run (const Request *request, HostItem item, LinseedComparison *comparison,
             StudyListener listener, GError **error)
{
  g_autofree void *pixels = NULL;
  g_autoptr (LinseedImage) image = read_drawable (item, &pixels, error);

  if (image == NULL)
    return FALSE;

  g_autofree char *name = gimp_item_get_name (item);
  g_auto (InGimp) in_gimp = { item, request->recipe };
  StudyExtra extras[IN_GIMP_MAX_EXTRAS];
  Study study = {
    .recipe = request->recipe,
    .image = image,
    .image_name = name,
    .devices = request->devices,
    .sizes = request->sizes,
    .blocks = request->blocks,
    .extras = extras,
    .n_extras = request->in_gimp ? in_gimp_list_extras (&in_gimp, extras) : 0,
    .longest = request->longest,
    .listener = listener,
  };

  return study_run (&study, comparison, error);
}
