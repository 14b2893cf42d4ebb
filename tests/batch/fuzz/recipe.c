/* Any bytes are either refused with a message, or are a recipe whose text reads back as itself. */
#include "fuzz.h"

#include <linseed.h>

/* A file costs far more than a parse, so only bytes that need decoding go through one. */
static LinseedRecipe *
read_recipe (const guint8 *data, gsize size, GError **error)
{
  g_autofree char *text = g_strndup ((const char *) data, size);

  if (strlen (text) == size && (size == 0 || data[0] < 0x80))
    return linseed_recipe_parse (text, error);

  int fd = make_file (data, size);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  LinseedRecipe *recipe = linseed_recipe_load (path, error);

  close (fd);
  return recipe;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedRecipe) recipe = read_recipe (data, size, &error);

  g_assert_true ((recipe == NULL) == (error != NULL));
  if (recipe == NULL)
    return 0;

  g_autofree char *text = linseed_recipe_to_string (recipe);
  g_autoptr (LinseedRecipe) again = linseed_recipe_parse (text, &error);
  g_assert_no_error (error);

  g_autofree char *text_again = linseed_recipe_to_string (again);
  g_assert_cmpstr (text, ==, text_again);
  return 0;
}
