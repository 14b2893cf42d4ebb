/* GIMP's own nearest filter to each of ours, as a GEGL operation. */
#pragma once

#include <glib-object.h>
#include <linseed.h>

/* NULL past the last step, and for a filter that GIMP has nothing like. */
const char *nearest_filter_operation (const LinseedRecipe *recipe, guint step);
/* Those of all steps, joined by plus signs; or NULL unless each has one. */
char *nearest_filter_names (const LinseedRecipe *recipe);
/* Gives an object with the operation's properties the nearest values to the step's. */
void nearest_filter_configure (GObject *operation, const LinseedRecipe *recipe, guint step);
