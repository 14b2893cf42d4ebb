/* The text in a script's call, written as on the command line. It may be NULL, and may hold the
 * flags that the caller lists. Their values should be G_OPTION_ARG_FILENAME, which GOption does not
 * convert from the locale's character set. */
#pragma once

#include <linseed.h>

/* A whole recipe. */
LinseedRecipe *script_text_read_recipe (const char *text, const GOptionEntry *flags,
                                        GError **error);
/* Any number of settings for the recipe's last step. */
gboolean script_text_read_options (const char *text, LinseedRecipe *recipe,
                                   const GOptionEntry *flags, GError **error);
/* Nothing but --device. */
gboolean script_text_read_device (const char *text, char **device, GError **error);
