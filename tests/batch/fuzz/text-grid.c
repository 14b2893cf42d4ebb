/* Any bytes are either refused with a message, or are a text grid that reads back as itself. */
#include "fuzz.h"

#include "text-grid/grid.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  g_autoptr (BatchGrid) grid = batch_grid_parse (file, &error);

  g_assert_true ((grid == NULL) == (error != NULL));
  if (grid == NULL)
    return 0;

  GString *text = g_string_new (NULL);
  gsize cells = (gsize) grid->width * grid->height;

  /* So that the first row cannot pass for the size. */
  g_string_printf (text, "%d %d%s\n", grid->height, grid->width, grid->width == 2 ? " 0 1" : "");
  for (gsize i = 0; i < cells; i++)
    g_string_append_printf (text, "%.9e%c", grid->cells[i], (i + 1) % grid->width ? ' ' : '\n');

  g_autoptr (GBytes) plain = g_string_free_to_bytes (text);
  g_autoptr (BatchGrid) again = batch_grid_parse (plain, &error);

  g_assert_no_error (error);
  g_assert_cmpint (again->width, ==, grid->width);
  g_assert_cmpmem (again->cells, (gsize) again->width * again->height * sizeof (float), grid->cells,
                   cells * sizeof (float));
  return 0;
}
