/* GIMP 2.10 lets no plug-in apply an operation by name, and its procedures cover few of them with
 * fewer settings. So the plug-in runs the same operation itself, on the same kind of tiles. */
#include "config.h"

#include "rivals.h"

#include <glib/gi18n-lib.h>

static gboolean
load (const char *operation, GError **error)
{
  if (!gegl_has_operation (operation))
    gegl_load_module_directory (GEGL_OPERATIONS_FOLDER);
  if (gegl_has_operation (operation))
    return TRUE;
  g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_DEVICE, _ ("GIMP does not have %s"), operation);
  return FALSE;
}

static GeglBuffer *
new_buffer_like (GeglBuffer *model)
{
  return gegl_buffer_new (gegl_buffer_get_extent (model), gegl_buffer_get_format (model));
}

/* Takes the source. */
static GeglBuffer *
apply (GeglBuffer *source, const LinseedRecipe *recipe, guint step)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *input =
      gegl_node_new_child (graph, "operation", "gegl:buffer-source", "buffer", source, NULL);
  GeglNode *filter = gegl_node_new_child (graph, "operation", rival_operation (recipe, step), NULL);
  GeglBuffer *result = new_buffer_like (source);

  rival_configure ((GObject *) gegl_node_get_gegl_operation (filter), recipe, step);
  gegl_node_link (input, filter);
  gegl_node_blit_buffer (filter, result, gegl_buffer_get_extent (source), 0, GEGL_ABYSS_NONE);
  g_object_unref (source);
  return result;
}

gboolean
rival_time (HostItem layer, const LinseedRecipe *recipe, double *milliseconds, GError **error)
{
  for (guint step = 0; rival_operation (recipe, step) != NULL; step++)
    if (!load (rival_operation (recipe, step), error))
      return FALSE;

  /* GIMP itself has the pixels at hand, so fetching them does not count. */
  g_autoptr (GeglBuffer) remote = gimp_drawable_get_buffer (layer);
  g_autoptr (GeglBuffer) pixels = new_buffer_like (remote);

  gegl_buffer_copy (remote, NULL, GEGL_ABYSS_NONE, pixels, NULL);

  g_autoptr (GTimer) timer = g_timer_new ();

  for (guint step = 0; rival_operation (recipe, step) != NULL; step++)
    pixels = apply (pixels, recipe, step);
  *milliseconds = 1000 * g_timer_elapsed (timer, NULL);
  return TRUE;
}

char *
rival_describe (void)
{
  g_autofree char *version = gimp_version ();

  return g_strdup_printf (
      _ ("the GEGL operation of GIMP %s, run by the plug-in on a copy of the layer"), version);
}
