/* What GEGL calls when it loads the module. Every program that uses GEGL does, GIMP's other
 * plug-ins included, so nothing here touches a device. */
#include "arguments.h"
#include "operation.h"

#include <gegl-plugin.h>

G_MODULE_EXPORT const char *g_module_check_init (GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query (GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register (GTypeModule *module);

/* GEGL unloads modules between uses, which the engine's threads would not survive. */
const char *
g_module_check_init (GModule *module)
{
  g_module_make_resident (module);
  return NULL;
}

const GeglModuleInfo *
gegl_module_query (GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

/* A filter that needs the whole image would be run again for every dab of a brush. */
static gboolean
works_on_a_neighbourhood (const LinseedFilter *filter)
{
  g_autoptr (LinseedRecipe) defaults = default_recipe (filter);
  int across, down;

  linseed_recipe_get_margin (defaults, 1, 1, &across, &down);
  return MAX (across, down) < LINSEED_MAX_SIDE;
}

gboolean
gegl_module_register (GTypeModule *module)
{
  const LinseedFilter *filter;

  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    if (works_on_a_neighbourhood (filter))
      operation_register (filter);
  return TRUE;
}
