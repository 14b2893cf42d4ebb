/* Changing the image. */
#pragma once

#include "plugin/host/host.h"

#include <linseed.h>

/* Fails unless there is a first drawable, and it has not been deleted. */
gboolean apply_check_present (const HostItem *drawables, guint count, GError **error);
/* Says why one of the drawables cannot be filtered. */
gboolean apply_check (HostImage image, const HostItem *drawables, guint count, GError **error);

/* Filters the selected part of each drawable, as one undo step, or fails and changes none.
 * focus_map is a name as in focus-map.h, or NULL. */
gboolean apply_recipe (LinseedEngine *engine, const LinseedRecipe *recipe, const char *focus_map,
                       HostImage image, const HostItem *drawables, guint count, GError **error);
