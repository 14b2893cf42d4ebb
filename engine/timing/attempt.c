#include "timing/attempt.h"

#include "common/pixel.h"

void
ls_brake_pull (LsBrake *brake)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&brake->lock);

  brake->pulled = TRUE;
  if (brake->job != NULL)
    linseed_job_cancel (brake->job);
}

/* Puts a job, or none, under the brake. */
static gboolean
hold (LsBrake *brake, LinseedJob *job, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&brake->lock);

  brake->job = brake->pulled ? NULL : job;
  return !brake->pulled || ls_fail (error, LINSEED_ERROR_CANCELLED, _ ("cancelled"));
}

gboolean
ls_brake_check (LsBrake *brake, GError **error)
{
  return hold (brake, NULL, error);
}

static LinseedImage *
view (LinseedImage *image, LsRect crop, GError **error)
{
  LsFormat format = image->shape.format;

  if (crop.width == image->shape.width && crop.height == image->shape.height)
    return linseed_image_ref (image);
  return linseed_image_new_from_memory (
      crop.width, crop.height, format.channels, format.sample, format.linear,
      image->pixels + crop.y * image->stride + crop.x * linseed_image_get_pixel_size (image),
      image->stride, error);
}

/* Cleared, so that no earlier result shows through where a device writes nothing. */
static gboolean
make_room (LsAttempt *attempt, LsShape shape, GError **error)
{
  if (attempt->result != NULL)
    return TRUE;
  attempt->result = ls_image_new_blank (shape.width, shape.height, shape.format.channels,
                                        shape.format.sample, shape.format.linear, error);
  if (attempt->result != NULL)
    memset (attempt->result->owned, 0, attempt->result->stride * shape.height);
  return attempt->result != NULL;
}

/* The total is what a caller waits for: planning and allocating count too. */
static gboolean
filter (LsAttempt *attempt, LinseedImage *image, LsRun *run, GError **error)
{
  if (!make_room (attempt, image->shape, error))
    return FALSE;

  double start = ls_milliseconds ();
  LinseedJob *job = linseed_job_new (attempt->engine, attempt->recipe, image, error);

  if (job == NULL)
    return FALSE;

  gboolean done = hold (attempt->brake, job, error)
                  && linseed_job_render (job, 0, 0, image->shape.width, image->shape.height,
                                         attempt->result->owned, attempt->result->stride, error);

  hold (attempt->brake, NULL, NULL);
  run->device = linseed_job_get_device (job);
  for (int phase = 0; phase < LS_N_PHASES; phase++)
    run->milliseconds[phase] = linseed_job_get_milliseconds (job, phase);
  linseed_job_free (job);
  run->milliseconds[LINSEED_PHASE_TOTAL] = ls_milliseconds () - start;
  return done;
}

static gboolean
go_on (double fraction, gpointer brake)
{
  return ls_brake_check (brake, NULL);
}

static gboolean
count (LsAttempt *attempt, LinseedImage *image, LsRun *run, GError **error)
{
  g_clear_pointer (&attempt->stats, linseed_stats_free);
  if (!ls_brake_check (attempt->brake, error))
    return FALSE;

  double start = ls_milliseconds ();

  attempt->stats =
      linseed_stats_measure (attempt->engine, image, NULL, go_on, attempt->brake, error);
  run->milliseconds[LINSEED_PHASE_TOTAL] = ls_milliseconds () - start;
  if (attempt->stats == NULL)
    return FALSE;
  run->device = linseed_stats_get_device (attempt->stats);
  for (int phase = LINSEED_PHASE_UPLOAD; phase < LS_N_PHASES; phase++)
    run->milliseconds[phase] = linseed_stats_get_milliseconds (attempt->stats, phase);
  return TRUE;
}

gboolean
ls_attempt_run (LsRect crop, LsRun *run, gpointer data, GError **error)
{
  LsAttempt *attempt = data;
  g_autoptr (LinseedImage) image = view (attempt->image, crop, error);

  if (memcmp (&crop, &attempt->crop, sizeof crop) != 0)
    ls_attempt_clear (attempt);
  attempt->crop = crop;
  return image != NULL && (attempt->recipe != NULL ? filter : count) (attempt, image, run, error);
}

void
ls_attempt_clear (LsAttempt *attempt)
{
  g_clear_pointer (&attempt->result, linseed_image_unref);
  g_clear_pointer (&attempt->stats, linseed_stats_free);
  attempt->crop = (LsRect){ 0 };
}

static void
compare_stats (const LinseedStats *expected, const LinseedStats *found, guint64 *compared,
               guint64 *differing)
{
  *compared = *differing = 0;
  for (guint c = 0; c < linseed_stats_get_channels (expected); c++)
    {
      for (int statistic = 0; statistic <= LINSEED_STATISTIC_MAXIMUM; statistic++, ++*compared)
        {
          double right = linseed_stats_get (expected, c, statistic);
          double made = linseed_stats_get (found, c, statistic);

          *differing += right != made && !(isnan (right) && isnan (made));
        }
      for (int bin = 0; bin < LINSEED_HISTOGRAM_BINS; bin++, ++*compared)
        *differing += linseed_stats_get_histogram (expected, c)[bin]
                      != linseed_stats_get_histogram (found, c)[bin];
    }
}

void
ls_attempt_compare (const LsAttempt *expected, const LsAttempt *found, guint64 *compared,
                    guint64 *differing)
{
  if (expected->recipe == NULL)
    {
      compare_stats (expected->stats, found->stats, compared, differing);
      return;
    }

  LsShape shape = expected->result->shape;

  *compared = (guint64) shape.width * shape.height * shape.format.channels;
  *differing = ls_count_differences (expected->result, found->result);
}

LinseedTiming *
linseed_timing_measure (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                        guint runs, GError **error)
{
  g_return_val_if_fail (runs > 0, NULL);

  LsBrake brake = { 0 };
  g_auto (LsAttempt) attempt = { engine, recipe, image, &brake };

  g_mutex_init (&brake.lock);

  LinseedTiming *timing =
      ls_stopwatch_run (&(LsStopwatch){ ls_attempt_run, &attempt, image->shape.width,
                                        image->shape.height, .runs = runs },
                        error);

  g_mutex_clear (&brake.lock);
  return timing;
}
