/* The parts of GIMP's image that can show a filter where the subject is. Scripts and linseedrc name
 * them "selection", "channel:NAME" and "layer:NAME". */
#pragma once

#include "plugin/host/host.h"

/* The names of all that the image has. Free with g_strfreev(). */
char **focus_map_list (HostImage image);
/* A name from that list, as the user is shown it. Free with g_free(). */
char *focus_map_get_label (const char *name);
/* name may be NULL. */
gboolean focus_map_is_selection (const char *name);

/* Reads what lies over the item on the canvas. Free the pixels with g_free(). */
gboolean focus_map_read (const char *name, HostItem item, FocusMap *map, GError **error);

/* Whether a map would have any effect. */
gboolean recipe_has_focus (const LinseedRecipe *recipe);
