/* GIMP 3 applies any operation for a plug-in. */
#include "config.h"

#include "rivals.h"

#include <glib/gi18n-lib.h>

gboolean
rival_time (HostItem layer, const LinseedRecipe *recipe, double *milliseconds, GError **error)
{
  const char *operation;

  *milliseconds = 0;
  for (guint step = 0; (operation = rival_operation (recipe, step)) != NULL; step++)
    {
      GimpDrawableFilter *filter = gimp_drawable_filter_new (layer, operation, operation);

      if (filter == NULL)
        {
          g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_DEVICE, _ ("GIMP does not have %s"),
                       operation);
          return FALSE;
        }
      rival_configure (G_OBJECT (gimp_drawable_filter_get_config (filter)), recipe, step);

      g_autoptr (GTimer) timer = g_timer_new ();

      gimp_drawable_merge_filter (layer, filter);
      *milliseconds += 1000 * g_timer_elapsed (timer, NULL);
    }
  return TRUE;
}

char *
rival_describe (void)
{
  g_autofree char *version = gimp_version ();

  return g_strdup_printf (_ ("applied by GIMP %s to a copy of the layer"), version);
}
