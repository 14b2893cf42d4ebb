#include "auto/cost-model.h"

#include "devices/gpu/known-answer.h"

/* Estimates for an ordinary card, in milliseconds: starting its driver and a context; the calls of
 * one request; a byte to or from ordinary memory, with both directions at work at once. */
#define START 400.0
#define REQUEST 0.3
#define BYTE 1e-7
/* How many of the processor's threads its kernels are worth. */
#define KERNEL_THREADS 100

struct LsChooser
{
  GMutex lock;
  GThread *thread;
  gboolean busy; /* the thread is preparing the GPU for this recipe and format: */
  LinseedRecipe *recipe;
  LsFormat format;

  LsGpu *gpu;
  gboolean given_up, eager, has_noticed;
  char *notice;
  guint expected_jobs, live_jobs;
  double forgone; /* what a GPU would have saved so far */
};

LsChooser *
ls_chooser_new (void)
{
  LsChooser *chooser = g_new0 (LsChooser, 1);

  g_mutex_init (&chooser->lock);
  return chooser;
}

void
ls_chooser_free (LsChooser *chooser)
{
  g_mutex_lock (&chooser->lock);
  chooser->given_up = TRUE;
  g_mutex_unlock (&chooser->lock);

  /* A process that exits in the middle of a driver's call can crash. */
  g_clear_pointer (&chooser->thread, g_thread_join);
  g_clear_pointer (&chooser->recipe, linseed_recipe_free);
  g_clear_pointer (&chooser->gpu, ls_gpu_unref);
  g_mutex_clear (&chooser->lock);
  g_free (chooser->notice);
  g_free (chooser);
}

void
ls_chooser_expect_jobs (LsChooser *chooser, guint count)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  chooser->expected_jobs = count;
}

void
ls_chooser_make_eager (LsChooser *chooser)
{
  chooser->eager = TRUE;
}

/* The milliseconds by which a GPU that is ready beats the processor; it may be negative. */
static double
predict_saving (const LsProspect *prospect)
{
  const GPtrArray *passes = prospect->plan->passes;
  LsShape image = ((const LsPass *) passes->pdata[0])->out;
  double one_thread = 0, kernels = 0;

  for (guint i = 1; i < passes->len; i++)
    {
      const LsPass *pass = passes->pdata[i];
      LsShape in = pass->in[0].pass->out;
      double pixels = MAX ((double) in.width * in.height,
                           (double) pass->out.width * pass->out.height * pass->effort);

      double time = pixels * image.format.channels * pass->kernel->nanoseconds / 1e6
                    * sqrt (ls_sample_size (image.format));

      one_thread += time;
      kernels +=
          time / (pass->kernel->gpu_threads > 0 ? pass->kernel->gpu_threads : KERNEL_THREADS);
    }

  double copies = (double) image.width * image.height * ls_pixel_step (image.format) * BYTE;
  double on_gpu = MAX (copies, kernels);

  return prospect->share * (one_thread / prospect->threads - on_gpu) - REQUEST;
}

static void
leave_notice (LsChooser *chooser, const char *device, const char *reason)
{
  if (!chooser->has_noticed)
    chooser->notice = g_strdup_printf (_ ("%s cannot be used, so the processor does the work: %s"),
                                       device, reason);
  chooser->has_noticed = TRUE;
}

void
ls_chooser_report (LsChooser *chooser, const LsGpu *gpu, const GError *failure)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  leave_notice (chooser, gpu->device.name, failure->message);
  chooser->given_up |= !g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_MEMORY);
}

char *
ls_chooser_take_notice (LsChooser *chooser)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  return g_steal_pointer (&chooser->notice);
}

/* Having no GPU is nothing to report. Having one that cannot be used is, unless another can. */
static void
open_first_gpu (LsChooser *chooser)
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

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  chooser->gpu = gpu;
  chooser->given_up |= gpu == NULL;
  if (gpu == NULL && failed != NULL)
    leave_notice (chooser, failed->name, failure != NULL ? failure->message : failed->problem);
}

static gpointer
prepare_gpu (gpointer data)
{
  LsChooser *chooser = data;
  g_autoptr (GError) failure = NULL;

  /* No other thread writes it. */
  if (chooser->gpu == NULL)
    open_first_gpu (chooser);

  LsGpu *gpu = ls_chooser_get_gpu (chooser, NULL, chooser->format);
  gboolean ready =
      gpu != NULL && ls_gpu_earn_trust (gpu, chooser->recipe, chooser->format, &failure);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  if (failure != NULL)
    leave_notice (chooser, gpu->device.name, failure->message);
  chooser->given_up |= !ready;
  chooser->busy = FALSE;
  return NULL;
}

/* With the lock held. Returns whether the GPU is now ready or on its way. */
static gboolean
start_if_worthwhile (LsChooser *chooser, const LsProspect *prospect, double saving)
{
  LsFormat format = ls_plan_last (prospect->plan)->out.format;

  if (chooser->given_up || saving <= 0)
    return FALSE;
  if (chooser->busy
      || (chooser->gpu != NULL && ls_gpu_is_trusted (chooser->gpu, prospect->recipe, format)))
    return TRUE;
  if (chooser->gpu == NULL && saving < START)
    return FALSE;

  g_clear_pointer (&chooser->thread, g_thread_join);
  g_clear_pointer (&chooser->recipe, linseed_recipe_free);
  chooser->recipe = linseed_recipe_copy (prospect->recipe);
  chooser->format = format;
  chooser->thread = g_thread_try_new ("linseed-gpu", prepare_gpu, chooser, NULL);
  chooser->busy = chooser->thread != NULL;
  return chooser->busy;
}

void
ls_chooser_announce (LsChooser *chooser, const LsProspect *prospect)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  chooser->live_jobs++;
  if (chooser->expected_jobs > 0)
    start_if_worthwhile (chooser, prospect, chooser->expected_jobs-- * predict_saving (prospect));
}

void
ls_chooser_dismiss (LsChooser *chooser)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);

  chooser->live_jobs--;
}

gboolean
ls_chooser_invite (LsChooser *chooser, const LsProspect *prospect)
{
  double saving = chooser->eager ? START : predict_saving (prospect);

  if (saving <= 0)
    return FALSE;

  /* Where nobody says what is coming, a GPU is started once waiting has cost as much. Jobs that
   * run side by side share one wait. */
  g_mutex_lock (&chooser->lock);
  chooser->forgone += chooser->eager ? saving : saving / chooser->live_jobs;
  gboolean invited = start_if_worthwhile (chooser, prospect, chooser->forgone);
  GThread *awaited = chooser->eager ? g_steal_pointer (&chooser->thread) : NULL;
  g_mutex_unlock (&chooser->lock);

  g_clear_pointer (&awaited, g_thread_join);
  return invited;
}

LsGpu *
ls_chooser_get_gpu (LsChooser *chooser, const LinseedRecipe *recipe, LsFormat format)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&chooser->lock);
  LsGpu *gpu = chooser->given_up ? NULL : chooser->gpu;

  return gpu != NULL && (recipe == NULL || ls_gpu_is_trusted (gpu, recipe, format)) ? gpu : NULL;
}
