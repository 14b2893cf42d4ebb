#include "config.h"

#include "report/timing/results-table.h"

#include "report/text.h"

#include <glib/gi18n-lib.h>

static char *
describe_spread (const Measurement *result)
{
  if (result->median <= 0 || result->spread < 0 || result->runs == 1)
    return g_strdup ("-");
  /* TRANSLATORS: a percentage. */
  return g_strdup_printf (_ ("%.0f%%"), 100 * result->spread / result->median);
}

static char *
describe_speed_up (const Results *results, const Measurement *result)
{
  gboolean is_estimate;
  double speed_up = results_speed_up (results, result, &is_estimate);
  g_autofree char *figure = format_figure (speed_up, is_estimate);

  return g_strconcat (figure, speed_up >= 0 ? "x" : "", NULL);
}

static char *
describe_outcome (const Measurement *result)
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
  gboolean has_phases = results_count_phased (results) > 0;

  /* TRANSLATORS: headings of a table's columns. MP/s is megapixels a second. */
  g_strv_builder_add_many (table->row, _ ("size"), _ ("device"), _ ("median ms"), _ ("spread"),
                           _ ("runs"), _ ("MP/s"), _ ("speed-up"), NULL);
  if (has_phases)
    g_strv_builder_add_many (table->row, _ ("upload"), _ ("kernels"), _ ("download"), _ ("host"),
                             NULL);
  g_strv_builder_add (table->row, _ ("result"));
  table_end_row (table);

  RESULTS_EACH (results, result)
    {
      gboolean rough = measurement_is_estimate (result);
      double phases[] = { result->upload, result->kernels, result->download,
                          measurement_host_time (result) };

      if (result->block > 0)
        continue;
      table_take (table, measurement_size_text (result));
      table_take (table, results_label (results, result));
      table_take (table, format_figure (result->median, rough));
      table_take (table, describe_spread (result));
      table_take (table,
                  result->runs > 0 ? g_strdup_printf ("%.0f", result->runs) : g_strdup ("-"));
      table_take (table, format_figure (measurement_megapixels_per_second (result), rough));
      table_take (table, describe_speed_up (results, result));
      for (guint i = 0; has_phases && i < G_N_ELEMENTS (phases); i++)
        table_take (table, format_figure (phases[i], rough));
      table_take (table, describe_outcome (result));
      table_end_row (table);
    }
  return table;
}

/* A row of a sweep's whole times, or of its kernels' times. */
static void
add_block_row (Table *table, const Results *results, const Measurement *sweep, const GArray *blocks,
               gboolean kernels)
{
  double least = G_MAXDOUBLE, best = -1;
  const Measurement *checked = NULL;

  table_take (table, measurement_size_text (sweep));
  table_take (table, results_label (results, sweep));
  g_strv_builder_add (table->row, kernels ? _ ("kernels") : _ ("total"));
  for (guint i = 0; i < blocks->len; i++)
    {
      const Measurement *result =
          results_find_block (results, sweep, g_array_index (blocks, double, i));

      if (result == NULL || result->problem != NULL)
        {
          /* TRANSLATORS: in a table, for a block size that the device or kernel cannot take. */
          g_strv_builder_add (table->row, result == NULL ? "-" : _ ("cannot"));
          continue;
        }

      double time = kernels ? result->kernels : result->median;

      table_take (table, format_figure (time, measurement_is_estimate (result)));
      checked = checked != NULL && checked->differing > 0 ? checked : result;
      if (result->block > 0 && time >= 0 && time < least)
        {
          least = time;
          best = result->block;
        }
    }
  table_take (table, best > 0 ? g_strdup_printf ("%.0f", best) : g_strdup ("-"));
  table_take (table, checked != NULL ? describe_outcome (checked) : g_strdup ("-"));
  table_end_row (table);
}

Table *
table_of_blocks (const Results *results)
{
  g_autoptr (GArray) blocks = results_list_blocks (results);
  g_autoptr (GPtrArray) sweeps = results_list_block_sweeps (results);

  if (blocks->len == 0)
    return NULL;

  Table *table = table_new (3);

  g_strv_builder_add_many (table->row, _ ("size"), _ ("device"), _ ("median ms"), _ ("default"),
                           NULL);
  for (guint i = 0; i < blocks->len; i++)
    table_take (table, g_strdup_printf ("%.0f", g_array_index (blocks, double, i)));
  g_strv_builder_add_many (table->row, _ ("fastest"), _ ("result"), NULL);
  table_end_row (table);

  g_array_prepend_vals (blocks, &(double){ -1 }, 1);
  for (guint i = 0; i < 2 * sweeps->len; i++)
    add_block_row (table, results, sweeps->pdata[i / 2], blocks, i % 2 != 0);
  return table;
}
