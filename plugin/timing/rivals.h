/* GIMP's own nearest filter to each of ours, as a GEGL operation. */
#pragma once

#include "host.h"

#include <linseed.h>

/* NULL past the last step, and for a filter that GIMP has nothing like. */
const char *rival_operation (const LinseedRecipe *recipe, guint step);
/* Those of all steps, joined by plus signs; or NULL unless each has one. */
char *rival_name (const LinseedRecipe *recipe);
/* Gives an object with the operation's properties the nearest values to the step's. */
void rival_configure (GObject *operation, const LinseedRecipe *recipe, guint step);

/* gimp2/ and gimp3/ each have these. The first times the recipe's rivals on a layer that may be
 * changed, and the second says how. */
gboolean rival_time (HostItem layer, const LinseedRecipe *recipe, double *milliseconds,
                     GError **error);
char *rival_describe (void);
