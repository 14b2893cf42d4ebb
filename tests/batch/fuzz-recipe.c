/* Any bytes are either refused with a message, or are a recipe whose text reads back as itself. */
#include "fuzz.h"

#include <linseed.h>

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  int fd = make_file (data, size);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_load (path, &error);

  close (fd);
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
