/* The command line. GOption cannot read it: a setting belongs to the filter before it. */
#pragma once

#include "cli/commands.h"

/* Sets the command, which is NULL only with --help or --version. */
BatchOptions *batch_options_parse (const char *const *words, const BatchCommand **command,
                                   GError **error);
void batch_options_free (BatchOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchOptions, batch_options_free)

/* What "run" makes of its argument: a recipe file or a preset. */
LinseedRecipe *batch_recipe_named (const char *name, GError **error);
/* Whether the word is a filter, a preset or a recipe file, and so no input of a sheet. */
gboolean batch_word_names_recipe (const char *word);
