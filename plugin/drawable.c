#include "drawable.h"

/* GIMP 2.10's pixel formats say nothing of the profile, whose curves may be straight. */
static gboolean
has_linear_profile (HostItem item)
{
  if (!gimp_item_is_layer (item)
      || !(babl_get_model_flags (gimp_drawable_get_format (item)) & BABL_MODEL_FLAG_NONLINEAR))
    return FALSE;

  g_autoptr (GObject) profile =
      (GObject *) gimp_image_get_color_profile (gimp_item_get_image (item));
  return profile != NULL && gimp_color_profile_is_linear (GIMP_COLOR_PROFILE (profile));
}

Drawable *
drawable_open (HostItem item)
{
  Drawable *drawable = g_new0 (Drawable, 1);
  Source *source = &drawable->source;
  GeglRectangle selected;

  drawable->item = item;
  source->buffer = gimp_drawable_get_buffer (item);
  source->extent = *gegl_buffer_get_extent (source->buffer);
  source->format = pixel_format_for (gegl_buffer_get_format (source->buffer));
  if (has_linear_profile (item))
    source->format.light = LINSEED_LIGHT_LINEAR;

  if (gimp_drawable_mask_intersect (item, &selected.x, &selected.y, &selected.width,
                                    &selected.height))
    drawable->selected = selected;
  return drawable;
}

void
drawable_close (Drawable *drawable)
{
  g_object_unref (drawable->source.buffer);
  g_free (drawable);
}
