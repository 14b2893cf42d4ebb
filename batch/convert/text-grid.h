/* Between text grids and pixels. */
#pragma once

#include "convert/reader.h"

/* The text grid in a file as gray floats, 0 or 1. */
VipsImage *batch_grid_load (GBytes *file, GError **error);

/* Where the input or the output is a text grid, gives the reader the samples that suit the output:
 * floats for a text grid or a TIFF, and else whole numbers. */
gboolean batch_grid_suit_reader (BatchReader *reader, const BatchFormat *output, GError **error);
/* Whether the recipe has a distance step, which is what text grids are for. */
gboolean batch_recipe_measures (const LinseedRecipe *recipe);
/* A copy in which distances are in pixels, unless a scale is set or no text grid is involved. */
LinseedRecipe *batch_grid_suit_recipe (const LinseedRecipe *recipe, const BatchFormat *input,
                                       const BatchFormat *output);
