/* What the user chose last time, kept in linseedrc in GIMP's own folder. */
#pragma once

#include <linseed.h>

typedef struct
{
  LinseedRecipe *recipe;
  char *device;      /* NULL is "auto" */
  int width, height; /* of the dialog, or 0 */
  gboolean split;    /* whether the preview shows before beside after */
} Choices;

void choices_clear (Choices *choices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Choices, choices_clear)

/* The filter at its defaults. Recipe, which has no filter, starts with the first. */
LinseedRecipe *default_recipe (const LinseedFilter *filter);
/* Whether the filter's dialog can show the recipe. Recipe's can show any. */
gboolean recipe_suits (const LinseedRecipe *recipe, const LinseedFilter *filter);

/* Whatever is missing or damaged gets its default. */
void last_values_load (const char *procedure, const LinseedFilter *filter, Choices *choices);
void last_values_save (const char *procedure, const Choices *choices);
