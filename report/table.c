#include "report/table.h"

#include "report/text.h"

Table *
table_new (guint n_labels)
{
  Table *table = g_new (Table, 1);

  *table = (Table){ g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev), n_labels,
                    g_strv_builder_new () };
  return table;
}

void
table_free (Table *table)
{
  g_ptr_array_unref (table->rows);
  g_strv_builder_unref (table->row);
  g_free (table);
}

void
table_take (Table *table, char *cell)
{
  g_strv_builder_add (table->row, cell);
  g_free (cell);
}

void
table_end_row (Table *table)
{
  g_ptr_array_add (table->rows, g_strv_builder_end (table->row));
}

char **
table_to_lines (const Table *table)
{
  char **const *rows = (char **const *) table->rows->pdata;
  guint n_columns = g_strv_length (rows[0]);
  g_autofree int *widths = g_new0 (int, n_columns);
  char **lines = g_new0 (char *, table->rows->len + 1);

  for (guint y = 0; y < table->rows->len; y++)
    for (guint x = 0; x < n_columns; x++)
      widths[x] = MAX (widths[x], text_count_columns (rows[y][x]));

  for (guint y = 0; y < table->rows->len; y++)
    {
      GString *line = g_string_new (NULL);

      for (guint x = 0; x < n_columns; x++)
        {
          int headroom = widths[x] - text_count_columns (rows[y][x]);
          int before = x < table->n_labels || x == n_columns - 1 ? 0 : headroom;

          g_string_append_printf (line, "%*s%s%*s", before, "", rows[y][x], headroom - before + 2,
                                  "");
        }
      lines[y] = g_strchomp (g_string_free (line, FALSE));
    }
  return lines;
}
