/* Between text grids and pixels. */
#pragma once

#include "convert/reader.h"

/* Whether a step of the recipe measures, as distances do, which is what most text grids are for. */
gboolean batch_recipe_measures (const LinseedRecipe *recipe);
/* Where the input or the output is a text grid, gives the page the samples that suit the recipe and
 * the output. */
gboolean batch_grid_suit_page (BatchReader *reader, const LinseedRecipe *recipe,
                               const BatchFormat *output, GError **error);
/* A copy in which measures are plain numbers, unless they are set or no text grid is involved. */
LinseedRecipe *batch_grid_suit_recipe (const LinseedRecipe *recipe, const BatchFormat *input,
                                       const BatchFormat *output);
