#include "auto/cost-model.h"

#include "devices/gpu/known-answer.h"

/* Estimates for an ordinary card, in milliseconds: starting its driver and a context; the calls of
 * one request; a byte to or from ordinary memory, with both directions at work at once. */
#define START_MS 400.0
#define REQUEST_MS 0.3
#define BYTE_MS 1e-7
/* How many of the processor's threads its kernels are worth. */
#define KERNEL_THREADS 100

struct LsCostModel
{
  GMutex lock;
  GThread *thread;
  gboolean busy; /* the thread is preparing the GPU for this recipe and format: */
  LinseedRecipe *recipe;
  LsFormat format;

  LsGpu *gpu;
  gboolean given_up, has_noticed;
  char *notice;
  guint expected_jobs, live_jobs;
  double missed_saving; /* what a GPU would have saved so far */
};

LsCostModel *
ls_cost_model_new (void)
{
  LsCostModel *cost_model = g_new0 (LsCostModel, 1);

  g_mutex_init (&cost_model->lock);
  return cost_model;
}

void
ls_cost_model_free (LsCostModel *cost_model)
{
  g_mutex_lock (&cost_model->lock);
  cost_model->given_up = TRUE;
  g_mutex_unlock (&cost_model->lock);

  /* A process that exits in the middle of a driver's call can crash. */
  g_clear_pointer (&cost_model->thread, g_thread_join);
  g_clear_pointer (&cost_model->recipe, linseed_recipe_free);
  g_clear_pointer (&cost_model->gpu, ls_gpu_unref);
  g_mutex_clear (&cost_model->lock);
  g_free (cost_model->notice);
  g_free (cost_model);
}

void
ls_cost_model_expect_jobs (LsCostModel *cost_model, guint count)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  cost_model->expected_jobs = count;
}

/* The milliseconds by which a GPU that is ready beats the processor; it may be negative. */
static double
predict_saving (const LsWorkload *workload)
{
  const GPtrArray *passes = workload->plan->passes;
  LsShape image = ((const LsPass *) passes->pdata[0])->out;
  double one_thread = 0, kernels = 0;

  for (guint i = 1; i < passes->len; i++)
    {
      const LsPass *pass = passes->pdata[i];

      if (pass->kernel == NULL)
        continue;

      LsShape in = pass->in[0].pass->out;
      double pixels = MAX ((double) in.width * in.height,
                           (double) pass->out.width * pass->out.height * pass->effort);

      double time = pixels * image.format.channels * pass->kernel->nanoseconds / 1e6
                    * sqrt (ls_sample_size (image.format));

      one_thread += time;
      kernels +=
          time / (pass->kernel->gpu_threads > 0 ? pass->kernel->gpu_threads : KERNEL_THREADS);
    }

  double copies = (double) image.width * image.height * ls_pixel_stride (image.format) * BYTE_MS;
  double on_gpu = MAX (copies, kernels);

  return workload->share * (one_thread / workload->threads - on_gpu) - REQUEST_MS;
}

static void
leave_notice (LsCostModel *cost_model, const char *device, const char *reason)
{
  if (!cost_model->has_noticed)
    cost_model->notice = g_strdup_printf (
        _ ("%s cannot be used, so the processor does the work: %s"), device, reason);
  cost_model->has_noticed = TRUE;
}

void
ls_cost_model_report (LsCostModel *cost_model, const LsGpu *gpu, const GError *failure)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  leave_notice (cost_model, gpu->device.name, failure->message);
  cost_model->given_up |= !g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_MEMORY);
}

char *
ls_cost_model_take_notice (LsCostModel *cost_model)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  return g_steal_pointer (&cost_model->notice);
}

/* Having no GPU is nothing to report. Having one that cannot be used is, unless another can. */
static void
open_first_gpu (LsCostModel *cost_model)
{
  const LinseedDevice *device, *failed = NULL;
  g_autoptr (GError) failure = NULL;
  LsGpu *gpu = NULL;

  for (guint i = LS_HOST_DEVICES; gpu == NULL && (device = linseed_device_at (i)) != NULL; i++)
    {
      if (device->no_gpu)
        continue;
      if (device->problem == NULL)
        gpu = ls_gpu_open (device, failed == NULL ? &failure : NULL);
      failed = failed != NULL ? failed : device;
    }

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  cost_model->gpu = gpu;
  cost_model->given_up |= gpu == NULL;
  if (gpu == NULL && failed != NULL)
    leave_notice (cost_model, failed->name, failure != NULL ? failure->message : failed->problem);
}

static gpointer
prepare_gpu (gpointer data)
{
  LsCostModel *cost_model = data;
  g_autoptr (GError) failure = NULL;

  /* No other thread writes it. */
  if (cost_model->gpu == NULL)
    open_first_gpu (cost_model);

  LsGpu *gpu = ls_cost_model_get_gpu (cost_model, NULL, cost_model->format);
  gboolean ready =
      gpu != NULL && ls_known_answer_test (gpu, cost_model->recipe, cost_model->format, &failure);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  if (failure != NULL)
    leave_notice (cost_model, gpu->device.name, failure->message);
  cost_model->given_up |= !ready;
  cost_model->busy = FALSE;
  return NULL;
}

/* With the lock held. Returns whether the GPU is now ready or on its way. */
static gboolean
start_if_worthwhile (LsCostModel *cost_model, const LsWorkload *workload, double saving)
{
  LsFormat format = ls_plan_last (workload->plan)->out.format;

  if (cost_model->given_up || saving <= 0)
    return FALSE;
  if (cost_model->busy
      || (cost_model->gpu != NULL
          && ls_known_answer_has_passed (cost_model->gpu, workload->recipe, format)))
    return TRUE;
  if (cost_model->gpu == NULL && saving < START_MS)
    return FALSE;

  g_clear_pointer (&cost_model->thread, g_thread_join);
  g_clear_pointer (&cost_model->recipe, linseed_recipe_free);
  cost_model->recipe = linseed_recipe_copy (workload->recipe);
  cost_model->format = format;
  cost_model->thread = g_thread_try_new ("linseed-gpu", prepare_gpu, cost_model, NULL);
  cost_model->busy = cost_model->thread != NULL;
  return cost_model->busy;
}

void
ls_cost_model_add_job (LsCostModel *cost_model, const LsWorkload *workload)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  cost_model->live_jobs++;
  if (cost_model->expected_jobs > 0)
    start_if_worthwhile (cost_model, workload,
                         cost_model->expected_jobs-- * predict_saving (workload));
}

void
ls_cost_model_remove_job (LsCostModel *cost_model)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  cost_model->live_jobs--;
}

gboolean
ls_cost_model_should_use_gpu (LsCostModel *cost_model, const LsWorkload *workload)
{
  double saving = predict_saving (workload);

  if (saving <= 0)
    return FALSE;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);

  /* The ski-rental rule: with no word of what is coming, the GPU is started once doing without has
   * cost as much as the start. Jobs that run side by side share one such cost. */
  cost_model->missed_saving += saving / cost_model->live_jobs;
  return start_if_worthwhile (cost_model, workload, cost_model->missed_saving);
}

LsGpu *
ls_cost_model_get_gpu (LsCostModel *cost_model, const LinseedRecipe *recipe, LsFormat format)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cost_model->lock);
  LsGpu *gpu = cost_model->given_up ? NULL : cost_model->gpu;

  return gpu != NULL && (recipe == NULL || ls_known_answer_has_passed (gpu, recipe, format)) ? gpu
                                                                                             : NULL;
}
