#include "image.h"

#define N_PHASES (LINSEED_PHASE_DOWNLOAD + 1)

struct LinseedTiming
{
  const LinseedDevice *device;
  GArray *runs[N_PHASES]; /* milliseconds, in order of size */
};

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The total is what a caller waits for: planning and allocating count too. */
static gboolean
run_once (LinseedTiming *timing, LinseedEngine *engine, const LinseedRecipe *recipe,
          LinseedImage *image, LinseedImage *result, GError **error)
{
  double times[N_PHASES];
  double start = ls_milliseconds ();
  g_autoptr (LinseedJob) job = linseed_job_new (engine, recipe, image, error);

  if (job == NULL
      || !linseed_job_render (job, 0, 0, image->shape.width, image->shape.height, result->owned,
                              result->stride, error))
    return FALSE;

  timing->device = linseed_job_get_device (job);
  for (int phase = 0; phase < N_PHASES; phase++)
    times[phase] = linseed_job_get_milliseconds (job, phase);
  g_clear_pointer (&job, linseed_job_free);
  times[LINSEED_PHASE_TOTAL] = ls_milliseconds () - start;
  for (int phase = 0; phase < N_PHASES; phase++)
    g_array_append_val (timing->runs[phase], times[phase]);
  return TRUE;
}

LinseedTiming *
linseed_timing_measure (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                        guint runs, GError **error)
{
  g_return_val_if_fail (runs > 0, NULL);

  LsShape shape = image->shape;
  g_autoptr (LinseedImage) result =
      ls_image_new_blank (shape.width, shape.height, shape.format.channels, shape.format.sample,
                          shape.format.linear, error);
  g_autoptr (LinseedTiming) timing = g_new0 (LinseedTiming, 1);

  for (int phase = 0; phase < N_PHASES; phase++)
    timing->runs[phase] = g_array_new (FALSE, FALSE, sizeof (double));
  while (timing->runs[0]->len <= runs)
    if (result == NULL || !run_once (timing, engine, recipe, image, result, error))
      return NULL;

  for (int phase = 0; phase < N_PHASES; phase++)
    {
      g_array_remove_index (timing->runs[phase], 0);
      g_array_sort (timing->runs[phase], compare_doubles);
    }
  return g_steal_pointer (&timing);
}

void
linseed_timing_free (LinseedTiming *timing)
{
  for (int phase = 0; phase < N_PHASES; phase++)
    g_array_unref (timing->runs[phase]);
  g_free (timing);
}

const LinseedDevice *
linseed_timing_get_device (const LinseedTiming *timing)
{
  return timing->device;
}

double
linseed_timing_get_milliseconds (const LinseedTiming *timing, LinseedPhase phase, double quantile)
{
  g_return_val_if_fail ((guint) phase < N_PHASES && quantile >= 0 && quantile <= 1, -1);

  const GArray *runs = timing->runs[phase];
  double place = quantile * (runs->len - 1);
  double below = g_array_index (runs, double, (guint) floor (place));
  double above = g_array_index (runs, double, (guint) ceil (place));

  return below + (above - below) * (place - floor (place));
}
