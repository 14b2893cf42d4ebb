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

static Drawable *
open_buffer (Drawable *drawable)
{
  gegl_init (NULL, NULL);
  drawable->source.buffer = gimp_drawable_get_buffer (drawable->item);
  return drawable;
}

Drawable *
drawable_open (HostItem item)
{
  return open_buffer (describe (item));
}

Drawable *
drawable_open_to_replace (HostItem item)
{
  Drawable *drawable = describe (item);

  drawable->source.conduit = host_conduit_new (item, &drawable->source);
  return drawable->source.conduit != NULL ? drawable : open_buffer (drawable);
}

void
drawable_close (Drawable *drawable)
{
  g_clear_object (&drawable->source.buffer);
  g_free (drawable->source.conduit);
  g_free (drawable);
}
