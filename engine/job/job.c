#include "auto/failover.h"

struct LinseedJob
{
  LinseedEngine *engine;
  LinseedImage *image;
  LsFailover *failover;
  LsProgress progress;
  gboolean clipped;
  double milliseconds[LS_N_PHASES];
};

LinseedJob *
ls_job_new (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
            const LsLimits *limits, GError **error)
{
  g_autoptr (LinseedJob) job = g_new0 (LinseedJob, 1);

  job->engine = linseed_engine_ref (engine);
  job->image = linseed_image_ref (image);
  job->failover = ls_failover_new (engine, recipe, image, limits, error);
  return job->failover != NULL ? g_steal_pointer (&job) : NULL;
}

LinseedJob *
linseed_job_new (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                 GError **error)
{
  LsLimits limits = ls_engine_get_limits (engine);

  return ls_job_new (engine, recipe, image, &limits, error);
}

void
linseed_job_free (LinseedJob *job)
{
  g_clear_pointer (&job->failover, ls_failover_free);
  linseed_image_unref (job->image);
  linseed_engine_unref (job->engine);
  g_free (job);
}

void
linseed_job_set_progress (LinseedJob *job, LinseedProgressFunc progress, void *data)
{
  job->progress.report = progress;
  job->progress.data = data;
}

void
linseed_job_cancel (LinseedJob *job)
{
  g_atomic_int_set (&job->progress.cancelled, TRUE);
}

/* Looks at the first channel of integer pixels. */
static gboolean
has_white (LsShape shape, const guint8 *pixels, gsize stride)
{
  int spacing = ls_pixel_stride (shape.format), last_byte = ls_sample_size (shape.format) - 1;

  for (const guint8 *row = pixels; row < pixels + shape.height * stride; row += stride)
    for (int at = 0; at < shape.width * spacing; at += spacing)
      if ((row[at] & row[at + last_byte]) == 255)
        return TRUE;
  return FALSE;
}

gboolean
linseed_job_render (LinseedJob *job, int x, int y, int width, int height, void *pixels,
                    gsize stride, GError **error)
{
  LsShape shape = job->image->shape;
  double start = ls_milliseconds ();

  if (x < 0 || y < 0 || width < 1 || height < 1 || width > shape.width - x
      || height > shape.height - y)
    return ls_fail (error, LINSEED_ERROR_IMAGE,
                    _ ("%d by %d pixels at %d, %d do not lie within an image of %d by %d"), width,
                    height, x, y, shape.width, shape.height);

  job->progress.reported = 0;

  gboolean done = ls_check_rows (shape.format, width, pixels, stride, error)
                  && ls_progress_advance (&job->progress, 0, error)
                  && ls_failover_render (job->failover, (LsRect){ x, y, width, height }, pixels,
                                         stride, &job->progress, job->milliseconds, error);

  if (done && !job->clipped && ls_plan_last (ls_failover_get_plan (job->failover))->clips)
    job->clipped = has_white ((LsShape){ shape.format, width, height }, pixels, stride);
  job->milliseconds[LINSEED_PHASE_TOTAL] += ls_milliseconds () - start;
  if (done && job->progress.report != NULL)
    job->progress.report (1, job->progress.data);
  return done;
}

int
linseed_job_get_band_height (LinseedJob *job)
{
  return ls_failover_get_band_height (job->failover);
}

gboolean
linseed_job_has_clipped (LinseedJob *job)
{
  return job->clipped;
}

const LinseedDevice *
linseed_job_get_device (LinseedJob *job)
{
  return ls_failover_get_device (job->failover);
}

double
linseed_job_get_milliseconds (LinseedJob *job, LinseedPhase phase)
{
  g_return_val_if_fail ((guint) phase < G_N_ELEMENTS (job->milliseconds), -1);

  return phase == LINSEED_PHASE_TOTAL || !linseed_job_get_device (job)->table->shares_memory
             ? job->milliseconds[phase]
             : -1;
}
