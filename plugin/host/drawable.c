#include "plugin/host/drawable.h"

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

static Drawable *
describe (HostItem item)
{
  Drawable *drawable = g_new0 (Drawable, 1);
  Source *source = &drawable->source;
  GeglRectangle selected;

  drawable->item = item;
  source->extent.width = host_drawable_get_width (item);
  source->extent.height = host_drawable_get_height (item);
  source->format = pixel_format_for (gimp_drawable_get_format (item));
  if (has_linear_profile (item))
    source->format.light = LINSEED_LIGHT_LINEAR;

  if (gimp_drawable_mask_intersect (item, &selected.x, &selected.y, &selected.width,
                                    &selected.height))
    drawable->selected = selected;
  return drawable;
}

/* Flushed at once, so that GIMP has the whole result when the last band has been written. */
static void
write_shadow (const Source *source, const GeglRectangle *region, const void *pixels, gsize stride)
{
  gegl_buffer_set (source->data, region, 0, source->format.babl, pixels, (int) stride);
  gegl_buffer_flush (source->data);
}

static void
open_buffers (Drawable *drawable, gboolean to_replace)
{
  Source *source = &drawable->source;

  gegl_init (NULL, NULL);
  *source =
      source_for_buffer (gimp_drawable_get_buffer (drawable->item), &source->extent, source->format,
                         to_replace ? gimp_drawable_get_shadow_buffer (drawable->item) : NULL);
  source->write = write_shadow;
  drawable->free_data = g_object_unref;
}

Drawable *
drawable_open (HostItem item)
{
  Drawable *drawable = describe (item);

  open_buffers (drawable, FALSE);
  return drawable;
}

Drawable *
drawable_open_to_replace (HostItem item)
{
  Drawable *drawable = describe (item);

  if (host_open_direct_tiles (item, &drawable->source))
    drawable->free_data = g_free;
  else
    open_buffers (drawable, TRUE);
  return drawable;
}

void
drawable_close (Drawable *drawable)
{
  g_clear_object (&drawable->source.buffer);
  g_clear_pointer (&drawable->source.data, drawable->free_data);
  g_free (drawable);
}
