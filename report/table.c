#include "config.h"

#include "table.h"

#include "text.h"

#include <glib/gi18n-lib.h>

Table *
table_new (guint n_labels)
{
  Table *table = g_new (Table, 1);

  *table = (Table){ g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev), n_labels };
  return table;
}

void
table_free (Table *table)
{
  g_ptr_array_unref (table->rows);
  g_free (table);
}

/* Takes the cell. */
static void
put (GStrvBuilder *row, char *cell)
{
  g_strv_builder_add (row, cell);
  g_free (cell);
}

static void
end_row (Table *table, GStrvBuilder *row)
{
  g_ptr_array_add (table->rows, g_strv_builder_end (row));
}

static char *
describe_spread (const Result *result)
{
  if (result->median <= 0 || result->spread < 0 || result->runs == 1)
    return g_strdup ("-");
  /* TRANSLATORS: a percentage. */
  return g_strdup_printf (_ ("%.0f%%"), 100 * result->spread / result->median);
}

static char *
describe_speed_up (const Results *results, const Result *result)
{
  gboolean is_estimate;
  double speed_up = results_speed_up (results, result, &is_estimate);
  g_autofree char *figure = format_figure (speed_up, is_estimate);

  return g_strconcat (figure, speed_up >= 0 ? "x" : "", NULL);
}

static char *
describe_outcome (const Result *result)
{
  if (result->problem != NULL)
    return g_strdup (_ ("not timed"));
  if (result->reference == NULL)
    return g_strdup ("-");
  /* TRANSLATORS: how a device's pixels compare with those of the one that is named. */
  return g_strdup_printf (result->differing > 0 ? _ ("DIFFERS from %s") : _ ("same as %s"),
                          result->reference);
}

Table *
table_of_devices (const Results *results)
{
  Table *table = table_new (2);
  g_autoptr (GStrvBuilder) row = g_strv_builder_new ();
  gboolean has_phases = FALSE;

  RESULTS_EACH (results, result)
    has_phases |= result->kernels >= 0;

  /* TRANSLATORS: headings of a table's columns. MP/s is megapixels a second. */
  g_strv_builder_add_many (row, _ ("size"), _ ("device"), _ ("median ms"), _ ("spread"), _ ("runs"),
                           _ ("MP/s"), _ ("speed-up"), NULL);
  if (has_phases)
    g_strv_builder_add_many (row, _ ("upload"), _ ("kernels"), _ ("download"), _ ("host"), NULL);
  g_strv_builder_add (row, _ ("result"));
  end_row (table, row);

  RESULTS_EACH (results, result)
    {
      gboolean rough = result_is_estimate (result);
      double phases[] = { result->upload, result->kernels, result->download,
                          result_host_time (result) };

      if (result->block > 0)
        continue;
      put (row, result_size_text (result));
      put (row, results_label (results, result));
      put (row, format_figure (result->median, rough));
      put (row, describe_spread (result));
      put (row, result->runs > 0 ? g_strdup_printf ("%.0f", result->runs) : g_strdup ("-"));
      put (row, format_figure (result_megapixels_per_second (result), rough));
      put (row, describe_speed_up (results, result));
      for (guint i = 0; has_phases && i < G_N_ELEMENTS (phases); i++)
        put (row, format_figure (phases[i], rough));
      put (row, describe_outcome (result));
      end_row (table, row);
    }
  return table;
}

/* A row of a sweep's whole times, or of its kernels' times. */
static void
add_block_row (Table *table, const Results *results, const Result *sweep, const GArray *blocks,
               gboolean kernels)
{
  g_autoptr (GStrvBuilder) row = g_strv_builder_new ();
  double least = G_MAXDOUBLE, best = -1;
  const Result *checked = NULL;

  put (row, result_size_text (sweep));
  put (row, results_label (results, sweep));
  g_strv_builder_add (row, kernels ? _ ("kernels") : _ ("total"));
  for (guint i = 0; i < blocks->len; i++)
    {
      const Result *result = results_find_block (results, sweep, g_array_index (blocks, double, i));

      if (result == NULL || result->problem != NULL)
        {
          /* TRANSLATORS: in a table, for a block size that the device or kernel cannot take. */
          g_strv_builder_add (row, result == NULL ? "-" : _ ("cannot"));
          continue;
        }

      double time = kernels ? result->kernels : result->median;

      put (row, format_figure (time, result_is_estimate (result)));
      checked = checked != NULL && checked->differing > 0 ? checked : result;
      if (result->block > 0 && time >= 0 && time < least)
        {
          least = time;
          best = result->block;
        }
    }
  put (row, best > 0 ? g_strdup_printf ("%.0f", best) : g_strdup ("-"));
  put (row, checked != NULL ? describe_outcome (checked) : g_strdup ("-"));
  end_row (table, row);
}

Table *
table_of_blocks (const Results *results)
{
  g_autoptr (GArray) blocks = results_list_blocks (results);
  g_autoptr (GPtrArray) sweeps = results_list_block_sweeps (results);
  g_autoptr (GStrvBuilder) row = g_strv_builder_new ();

  if (blocks->len == 0)
    return NULL;

  Table *table = table_new (3);

  g_strv_builder_add_many (row, _ ("size"), _ ("device"), _ ("median ms"), _ ("default"), NULL);
  for (guint i = 0; i < blocks->len; i++)
    put (row, g_strdup_printf ("%.0f", g_array_index (blocks, double, i)));
  g_strv_builder_add_many (row, _ ("fastest"), _ ("result"), NULL);
  end_row (table, row);

  g_array_prepend_vals (blocks, &(double){ -1 }, 1);
  for (guint i = 0; i < 2 * sweeps->len; i++)
    add_block_row (table, results, sweeps->pdata[i / 2], blocks, i % 2 != 0);
  return table;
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
          int spare = widths[x] - text_count_columns (rows[y][x]);
          int before = x < table->n_labels || x == n_columns - 1 ? 0 : spare;

          g_string_append_printf (line, "%*s%s%*s", before, "", rows[y][x], spare - before + 2, "");
        }
      lines[y] = g_strchomp (g_string_free (line, FALSE));
    }
  return lines;
}
