#include "config.h"

#include "plugin/host/focus-map.h"

#include <glib/gi18n-lib.h>

#define SELECTION "selection"
#define CHANNEL "channel:"
#define LAYER "layer:"

static void
add_name (GStrvBuilder *names, const char *prefix, HostItem item)
{
  g_autofree char *own = gimp_item_get_name (item);
  g_autofree char *name = g_strconcat (prefix, own, NULL);

  g_strv_builder_add (names, name);
}

static void
add_layers (GStrvBuilder *names, HostImage image, HostItem group)
{
  int count;
  g_autofree HostItem *layers = host_list_layers (image, group, &count);

  for (int i = 0; i < count; i++)
    {
      add_name (names, LAYER, layers[i]);
      if (gimp_item_is_group (layers[i]))
        add_layers (names, image, layers[i]);
    }
}

char **
focus_map_list (HostImage image)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  int count;
  g_autofree HostItem *channels = host_list_channels (image, &count);

  if (!gimp_selection_is_empty (image))
    g_strv_builder_add (names, SELECTION);
  for (int i = 0; i < count; i++)
    add_name (names, CHANNEL, channels[i]);
  add_layers (names, image, HOST_NO_ITEM);
  return g_strv_builder_end (names);
}

char *
focus_map_get_label (const char *name)
{
  if (g_str_has_prefix (name, CHANNEL))
    return g_strdup_printf (_ ("Channel “%s”"), name + strlen (CHANNEL));
  if (g_str_has_prefix (name, LAYER))
    return g_strdup_printf (_ ("Layer “%s”"), name + strlen (LAYER));
  return g_strdup (_ ("The selection"));
}

gboolean
focus_map_is_selection (const char *name)
{
  return g_strcmp0 (name, SELECTION) == 0;
}

static HostItem
find_item (const char *name, HostImage image, GError **error)
{
  HostItem item = HOST_NO_ITEM;

  if (focus_map_is_selection (name))
    {
      if (!gimp_selection_is_empty (image))
        return (HostItem) gimp_image_get_selection (image);
      g_set_error_literal (error, LINSEED_ERROR, LINSEED_ERROR_IMAGE,
                           _ ("the selection is to be the focus, but nothing is selected"));
      return HOST_NO_ITEM;
    }

  if (g_str_has_prefix (name, CHANNEL))
    item = (HostItem) gimp_image_get_channel_by_name (image, name + strlen (CHANNEL));
  else if (g_str_has_prefix (name, LAYER))
    item = (HostItem) gimp_image_get_layer_by_name (image, name + strlen (LAYER));
  if (item == HOST_NO_ITEM)
    g_set_error (
        error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
        /* TRANSLATORS: scripts type the three forms as they are, but for NAME. */
        _ ("the image has no focus map “%s”; choose selection, channel:NAME or layer:NAME"), name);
  return item;
}

/* A layer counts by its brightness as seen, with alpha; a mask by the values that it stores. */
static const Babl *
choose_format (HostItem item)
{
  const Babl *native = gimp_drawable_get_format (item);
  BablModelFlag flags = babl_get_model_flags (native);

  return babl_format_with_space (gimp_item_is_layer (item)            ? "Y'A u8"
                                 : flags & BABL_MODEL_FLAG_NONLINEAR  ? "Y' u8"
                                 : flags & BABL_MODEL_FLAG_PERCEPTUAL ? "Y~ u8"
                                                                      : "Y u8",
                                 native);
}

gboolean
focus_map_read (const char *name, HostItem item, FocusMap *map, GError **error)
{
  HostItem holder = find_item (name, gimp_item_get_image (item), error);
  if (holder == HOST_NO_ITEM)
    return FALSE;

  GeglRectangle area = { .width = host_drawable_get_width (item), host_drawable_get_height (item) };
  int left, top;
  host_drawable_get_offsets (item, &area.x, &area.y);
  host_drawable_get_offsets (holder, &left, &top);
  area.x -= left;
  area.y -= top;

  const Babl *format = choose_format (holder);
  gsize count = (gsize) area.width * area.height,
        pixel_size = babl_format_get_bytes_per_pixel (format);
  guint8 *pixels = g_try_malloc_n (count, pixel_size);
  if (pixels == NULL)
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY,
                   _ ("there is not enough memory for the focus map"));
      return FALSE;
    }

  gegl_init (NULL, NULL);
  g_autoptr (GeglBuffer) buffer = gimp_drawable_get_buffer (holder);
  gegl_buffer_get (buffer, &area, 1, format, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  for (gsize i = 0; pixel_size == 2 && i < count; i++)
    pixels[i] = (pixels[2 * i] * pixels[2 * i + 1] + 127) / 255;

  *map = (FocusMap){ g_realloc (pixels, count), area.width, area.height };
  return TRUE;
}

gboolean
recipe_has_focus (const LinseedRecipe *recipe)
{
  const LinseedFilter *filter;

  for (guint step = 0; (filter = linseed_recipe_filter_at (recipe, step)) != NULL; step++)
    if (linseed_filter_has_focus (filter))
      return TRUE;
  return FALSE;
}
