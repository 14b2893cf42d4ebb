#include "config.h"

#include "report/timing/results.h"

#include <glib/gi18n-lib.h>
#include <math.h>

Results *
results_new (void)
{
  Results *results = g_new0 (Results, 1);

  results->all = g_ptr_array_new_full (16, (GDestroyNotify) measurement_free);
  return results;
}

void
results_free (Results *results)
{
  g_ptr_array_unref (results->all);
  g_free (results);
}

/* Takes the text. What XML forbids, or a terminal would act on, becomes a space. */
static char *
make_plain (char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *plain = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);

      g_string_append_unichar (plain, g_unichar_iscntrl (c) || (c | 1) == 0xffff ? ' ' : c);
    }
  g_free (text);
  return g_string_free (plain, FALSE);
}

static gboolean
same_bench (const Measurement *a, const Measurement *b)
{
  return a->threads == b->threads && a->bytes_per_pixel == b->bytes_per_pixel
         && g_strcmp0 (a->recipe, b->recipe) == 0 && g_strcmp0 (a->image, b->image) == 0
         && g_strcmp0 (a->processor, b->processor) == 0 && g_strcmp0 (a->version, b->version) == 0;
}

/* "auto" is one series, whichever device it takes at each size. */
static gboolean
same_name (const Measurement *a, const Measurement *b)
{
  return g_strcmp0 (a->asked, b->asked) == 0
         && (a->asked != NULL
             || (g_str_equal (a->device, b->device) && measurement_is (a, b->kind)));
}

static gboolean
is_name_taken (const Results *results, guint setup, const Measurement *result)
{
  RESULTS_EACH (results, other)
    if (other->setup == setup && same_name (other, result))
      return TRUE;
  return FALSE;
}

static void
place (Results *results, Measurement *result)
{
  const Measurement *neighbour = NULL;

  RESULTS_EACH (results, other)
    {
      if (!same_bench (other, result))
        continue;
      neighbour = other;
      if (same_name (other, result)
          && (result->asked != NULL || g_strcmp0 (other->description, result->description) == 0))
        {
          result->bench = other->bench;
          result->setup = other->setup;
          result->series = other->series;
          return;
        }
    }
  result->bench = neighbour != NULL ? neighbour->bench : results->n_benches++;
  result->setup = neighbour != NULL && !is_name_taken (results, neighbour->setup, result)
                      ? neighbour->setup
                      : results->n_setups++;
  result->series = results->n_series++;
}

void
results_add (Results *results, Measurement *result)
{
  for (const Field *field = measurement_fields; field->key != NULL; field++)
    if (field->type == FIELD_TEXT && FIELD_TEXT_OF (result, field) != NULL)
      FIELD_TEXT_OF (result, field) = make_plain (FIELD_TEXT_OF (result, field));
  place (results, result);
  g_ptr_array_add (results->all, result);
}

static int
compare (double a, double b)
{
  return (a > b) - (a < b);
}

static int
compare_results (gconstpointer first, gconstpointer second)
{
  const Measurement *a = *(Measurement *const *) first, *b = *(Measurement *const *) second;

  return 8 * compare (measurement_pixels (a), measurement_pixels (b))
         + 4 * compare (a->width, b->width) + 2 * compare (a->series, b->series)
         + compare (a->block, b->block);
}

void
results_sort (Results *results)
{
  g_ptr_array_sort (results->all, compare_results);
}

char *
results_setup_letter (guint setup)
{
  return setup < 26 ? g_strdup_printf ("[%c]", 'A' + setup) : g_strdup_printf ("[%u]", setup + 1);
}

char *
results_label (const Results *results, const Measurement *result)
{
  GString *label = g_string_new (NULL);
  g_autofree char *letter = results_setup_letter (result->setup);

  if (result->asked != NULL)
    g_string_printf (label, "%s: ", result->asked);
  if (measurement_is (result, KIND_EMULATED))
    /* TRANSLATORS: a device's name, such as opencl:0. */
    g_string_append_printf (label, _ ("%s (not a GPU)"), result->device);
  else if (measurement_is (result, KIND_IN_GIMP))
    /* TRANSLATORS: a device's name, such as cpu. */
    g_string_append_printf (label, _ ("Linseed in GIMP (%s)"), result->device);
  else if (measurement_is (result, KIND_GIMP))
    /* TRANSLATORS: a filter's name, such as gegl:oilify. */
    g_string_append_printf (label, _ ("GIMP’s own (%s)"), result->device);
  else
    g_string_append (label, result->device);
  if (results->n_setups > 1)
    g_string_append_printf (label, " %s", letter);
  return g_string_free (label, FALSE);
}

static gboolean
same_size (const Measurement *a, const Measurement *b)
{
  return a->width == b->width && a->height == b->height;
}

TimingView
results_choose_view (const Results *results)
{
  TimingView view = VIEW_DEVICES;

  RESULTS_EACH (results, result)
    if (result->block > 0)
      return VIEW_BLOCKS;
    else if (!same_size (result, results->all->pdata[0]))
      view = VIEW_SIZES;
  return view;
}

guint
results_count_phased (const Results *results)
{
  guint count = 0;

  RESULTS_EACH (results, result)
    count += result->kernels >= 0;
  return count;
}

double
results_speed_up (const Results *results, const Measurement *result, gboolean *is_estimate)
{
  *is_estimate = FALSE;
  /* Times in GIMP hold more than those of the devices do. */
  if (result->median <= 0 || measurement_is (result, KIND_IN_GIMP)
      || measurement_is (result, KIND_GIMP))
    return -1;

  RESULTS_EACH (results, serial)
    if (serial->bench == result->bench && same_size (serial, result) && serial->median > 0
        && measurement_is (serial, KIND_PROCESSOR) && g_str_equal (serial->device, "serial"))
      {
        *is_estimate = serial != result
                       && (measurement_is_estimate (serial) || measurement_is_estimate (result));
        return serial->median / result->median;
      }
  return -1;
}

GArray *
results_list_blocks (const Results *results)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (double));

  RESULTS_EACH (results, result)
    {
      guint i = 0;

      while (i < blocks->len && g_array_index (blocks, double, i) < result->block)
        i++;
      if (result->block > 0
          && (i == blocks->len || g_array_index (blocks, double, i) != result->block))
        g_array_insert_val (blocks, i, result->block);
    }
  return blocks;
}

const Measurement *
results_find_block (const Results *results, const Measurement *result, double block)
{
  const Measurement *found = NULL;

  RESULTS_EACH (results, other)
    if (other->series == result->series && same_size (other, result) && other->block == block)
      found = other;
  return found;
}

static gboolean
same_sweep (gconstpointer a, gconstpointer b)
{
  return ((const Measurement *) a)->series == ((const Measurement *) b)->series && same_size (a, b);
}

GPtrArray *
results_list_block_sweeps (const Results *results)
{
  GPtrArray *sweeps = g_ptr_array_new ();

  RESULTS_EACH (results, result)
    if (result->block > 0 && !g_ptr_array_find_with_equal_func (sweeps, result, same_sweep, NULL))
      g_ptr_array_add (sweeps, (gpointer) result);
  return sweeps;
}

static void
clear_series (gpointer data)
{
  Series *series = data;

  g_free (series->label);
  g_ptr_array_unref (series->points);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  double first = measurement_pixels (*(Measurement *const *) a),
         second = measurement_pixels (*(Measurement *const *) b);

  return (first > second) - (first < second);
}

GArray *
series_list (const Results *results)
{
  GArray *all = g_array_new (FALSE, TRUE, sizeof (Series));

  g_array_set_size (all, results->n_series);
  g_array_set_clear_func (all, clear_series);
  RESULTS_EACH (results, result)
    {
      Series *series = &g_array_index (all, Series, result->series);

      if (series->first == NULL)
        *series = (Series){ result,
                            result->asked != NULL && results->n_setups == 1
                                ? g_strdup (result->asked)
                                : results_label (results, result),
                            g_ptr_array_new () };
      if (result->median > 0 && result->block < 0)
        g_ptr_array_add (series->points, (gpointer) result);
    }
  for (guint i = 0; i < all->len; i++)
    g_ptr_array_sort (g_array_index (all, Series, i).points, compare_sizes);
  return all;
}

static double
fit_slope (const GPtrArray *points, gboolean with_estimates)
{
  double n = 0, x = 0, y = 0, xx = 0, xy = 0;

  for (guint i = 0; i < points->len; i++)
    {
      const Measurement *point = points->pdata[i];
      double across = log (measurement_pixels (point)), up = log (point->median);

      if (measurement_is_estimate (point) && !with_estimates)
        continue;
      n++;
      x += across;
      y += up;
      xx += across * across;
      xy += across * up;
    }
  return n * xx - x * x > 1e-6 ? (n * xy - x * y) / (n * xx - x * x) : NAN;
}

double
series_slope (const Series *series)
{
  double measured = fit_slope (series->points, FALSE);

  return isnan (measured) ? fit_slope (series->points, TRUE) : measured;
}

static const Measurement *
find_cpu (const GArray *all, const Measurement *gpu)
{
  for (const Series *series = (const Series *) all->data;
       series < (const Series *) all->data + all->len; series++)
    if (series->first->bench == gpu->bench && series->first->asked == NULL
        && measurement_is (series->first, KIND_PROCESSOR)
        && g_str_equal (series->first->device, "cpu"))
      for (guint i = 0; i < series->points->len; i++)
        {
          const Measurement *cpu = series->points->pdata[i];

          if (cpu->width == gpu->width && cpu->height == gpu->height)
            return cpu;
        }
  return NULL;
}

Crossover
series_crossover (const GArray *all, const Series *gpu)
{
  Crossover crossover = { CROSSOVER_ALWAYS };
  const Measurement *smallest = NULL, *before = NULL;
  double lag_before = 0;

  if (gpu->first->asked != NULL
      || !(measurement_is (gpu->first, KIND_GPU) || measurement_is (gpu->first, KIND_EMULATED)))
    return (Crossover){ CROSSOVER_UNKNOWN };

  for (guint i = 0; i < gpu->points->len; i++)
    {
      const Measurement *point = gpu->points->pdata[i], *cpu = find_cpu (all, point);

      if (cpu == NULL)
        continue;

      double lag = log (point->median / cpu->median);

      if (lag >= 0)
        crossover = (Crossover){ CROSSOVER_NEVER };
      else if (before != NULL && lag_before >= 0)
        {
          double way = lag_before / (lag_before - lag);

          crossover = (Crossover){
            CROSSOVER_AT,
            measurement_pixels (before)
                * pow (measurement_pixels (point) / measurement_pixels (before), way),
            before->median * pow (point->median / before->median, way),
          };
        }
      smallest = smallest != NULL ? smallest : point;
      before = point;
      lag_before = lag;
    }
  return before != NULL && measurement_pixels (before) > measurement_pixels (smallest)
             ? crossover
             : (Crossover){ CROSSOVER_UNKNOWN };
}
