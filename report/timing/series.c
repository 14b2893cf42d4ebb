#include "report/timing/series.h"

#include <math.h>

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
