/* The text that ends a script's call, written as on the command line. It may hold --device, whose
 * value is stored in device. */
#pragma once

#include <linseed.h>

/* A whole recipe. */
LinseedRecipe *script_text_read_recipe (const char *text, char **device, GError **error);
/* The same with other flags in the place of --device. */
LinseedRecipe *script_text_read_recipe_with (const char *text, const GOptionEntry *flags,
                                             GError **error);

/* Any number of settings for the recipe's last step. text may be NULL. */
gboolean script_text_read_options (const char *text, LinseedRecipe *recipe, char **device,
                                   GError **error);

/* Nothing but --device. text may be NULL. */
gboolean script_text_read_device (const char *text, char **device, GError **error);
