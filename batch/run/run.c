/* Filters the files of a worklist on worker threads. The main thread takes their results, draws the
 * progress and listens for signals. */
#include "run/run.h"

#include "run/convert.h"
#include "run/engines.h"
#include "run/run-report.h"
#include "run/worklist.h"

#include <glib-unix.h>
#include <stdio.h>

enum
{
  REDRAW_MILLISECONDS = 200,
  /* With --memory but no --jobs, fewer files run at once than would each get less than this. */
  MIN_JOB_MEMORY = 64 << 20,
};

typedef struct Run Run;

typedef struct
{
  Run *run;
  GThread *thread;
  LinseedEngine *engine;
  BatchTask *task; /* atomic */
  BatchFileProgress gauge;
} Worker;

struct Run
{
  const BatchOptions *options;
  GArray *engines;
  BatchProgress progress;
  const GPtrArray *tasks;
  int next_task; /* atomic */
  guint finished;
  Worker *workers;
  guint jobs;
  GPtrArray *retries;
};

typedef struct
{
  Run *run;
  BatchTask *task;
  BatchResult result;
} Delivery;

/* With other files under way, libvips's words may be about one of them, and the memory was shared.
 */
static gboolean
deserves_a_try_alone (const GError *error)
{
  return g_error_matches (error, BATCH_ERROR, BATCH_ERROR_LIBVIPS)
         || g_error_matches (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY);
}

static gboolean
take_delivery (void *data)
{
  g_autofree Delivery *delivery = data;
  Run *run = delivery->run;

  run->finished++;
  for (guint i = 0; i < run->engines->len; i++)
    batch_progress_say_notice (&run->progress, g_array_index (run->engines, BatchEngine, i).engine);
  if (run->jobs > 1 && deserves_a_try_alone (delivery->result.error))
    {
      g_error_free (delivery->result.error);
      g_ptr_array_add (run->retries, delivery->task);
    }
  else
    {
      delivery->task->result = delivery->result;
      batch_progress_finish_task (&run->progress, delivery->task);
    }
  return G_SOURCE_REMOVE;
}

static BatchResult
convert (const BatchTask *task, Worker *worker)
{
  const BatchOptions *options = worker->run->options;
  BatchResult result = { BATCH_OUTCOME_FAILED };
  g_autoptr (BatchOutput) output =
      batch_output_open (task->output, options->overwrite, &result.error);

  if (output != NULL)
    result = batch_convert (task, options, worker->engine, output, &worker->gauge);
  if (result.error == NULL && !batch_output_commit (output, &result.error))
    result.outcome = BATCH_OUTCOME_FAILED;
  return result;
}

static void *
work (void *data)
{
  Worker *worker = data;
  Run *run = worker->run;

  for (guint i; (i = (guint) g_atomic_int_add (&run->next_task, 1)) < run->tasks->len;)
    {
      Delivery *delivery = g_new (Delivery, 1);
      BatchTask *task = run->tasks->pdata[i];

      g_atomic_pointer_set (&worker->task, task);
      *delivery = (Delivery){ run, task, convert (task, worker) };
      g_atomic_int_set (&worker->gauge.permille, 0);
      g_atomic_int_set (&worker->gauge.kilopixels, 0);
      g_idle_add_full (G_PRIORITY_HIGH, take_delivery, delivery, NULL);
    }
  vips_thread_shutdown ();
  return NULL;
}

static gboolean
redraw (void *data)
{
  Run *run = data;
  double bytes = 0, megapixels = 0;

  for (guint i = 0; i < run->jobs; i++)
    {
      Worker *worker = &run->workers[i];
      const BatchTask *task = g_atomic_pointer_get (&worker->task);
      if (task != NULL)
        bytes += (double) task->bytes * g_atomic_int_get (&worker->gauge.permille) / 1000;
      megapixels += g_atomic_int_get (&worker->gauge.kilopixels) / 1000.0;
    }
  batch_progress_draw (&run->progress, bytes, megapixels);
  return G_SOURCE_CONTINUE;
}

static void
work_through (Run *run, const GPtrArray *tasks, guint jobs)
{
  if (tasks->len == 0)
    return;

  g_autofree Worker *workers = g_new0 (Worker, jobs);
  run->tasks = tasks;

  run->next_task = 0;
  run->finished = 0;
  run->workers = workers;
  run->jobs = jobs;
  batch_engines_share (run->engines, run->options, jobs);
  for (guint i = 0; i < run->engines->len; i++)
    linseed_engine_expect_jobs (g_array_index (run->engines, BatchEngine, i).engine,
                                (tasks->len + jobs - 1) / jobs);

  g_assert (run->engines->len > 0);
  for (guint i = 0; i < jobs; i++)
    {
      workers[i].run = run;
      workers[i].engine = g_array_index (run->engines, BatchEngine, i % run->engines->len).engine;
      workers[i].thread = g_thread_new ("linseed-file", work, &workers[i]);
    }

  guint timer = g_timeout_add (REDRAW_MILLISECONDS, redraw, run);
  while (run->finished < tasks->len)
    g_main_context_iteration (NULL, TRUE);
  g_source_remove (timer);

  for (guint i = 0; i < jobs; i++)
    g_thread_join (workers[i].thread);
}

/* Codecs use one thread each and outweigh most filters, so whole files are the best parallel work.
 */
static guint
count_jobs (const Run *run, guint files)
{
  const BatchOptions *options = run->options;
  guint64 jobs = MAX (batch_engines_count_threads (options), run->engines->len);

  if (options->memory > 0)
    jobs = MIN (jobs, MAX (options->memory / MIN_JOB_MEMORY, 1));
  if (options->jobs > 0)
    jobs = options->jobs;
  /* Every job filters on a thread of its own. */
  if (options->threads > 0)
    jobs = MIN (jobs, options->threads);
  return (guint) MIN (jobs, files);
}

static BatchExit
conclude (Run *run, gboolean stopped)
{
  g_autoptr (GError) error = NULL;

  batch_progress_sum_up (&run->progress, stopped);
  if (run->options->report != NULL && !batch_report_write (&run->progress, &error))
    return batch_complain (error);
  return run->progress.counts[BATCH_OUTCOME_FAILED] > 0 ? BATCH_EXIT_FAILED : BATCH_EXIT_DONE;
}

typedef struct
{
  Run *run;
  int number;
  guint source;
} Listener;

/* Waits for no worker, since an encoder may not come up for air for a minute. The process then
 * ends by the signal, which is how a shell knows to leave its loop. */
static gboolean
stop (void *data)
{
  const Listener *listener = data;

  batch_output_abandon_all ();
  conclude (listener->run, TRUE);
  signal (listener->number, SIG_DFL);
  raise (listener->number);
  _exit (BATCH_EXIT_FAILED);
}

static void
convert_all (Run *run, const GPtrArray *pending)
{
  Listener listeners[] = { { run, SIGINT }, { run, SIGTERM }, { run, SIGHUP } };
  g_autoptr (GPtrArray) retries = g_ptr_array_new ();

  /* A signal that nohup or the shell set to be ignored stays so. */
  for (gsize i = 0; i < G_N_ELEMENTS (listeners); i++)
    if (signal (listeners[i].number, SIG_DFL) == SIG_IGN)
      signal (listeners[i].number, SIG_IGN);
    else
      listeners[i].source = g_unix_signal_add (listeners[i].number, stop, &listeners[i]);

  run->retries = retries;
  work_through (run, pending, count_jobs (run, pending->len));
  work_through (run, retries, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (listeners); i++)
    g_clear_handle_id (&listeners[i].source, g_source_remove);
}

static GPtrArray *
list_pending (const BatchWorklist *worklist)
{
  GPtrArray *pending = g_ptr_array_new ();

  for (guint i = 0; i < worklist->tasks->len; i++)
    if (((const BatchTask *) worklist->tasks->pdata[i])->result.outcome == BATCH_OUTCOME_PENDING)
      g_ptr_array_add (pending, worklist->tasks->pdata[i]);
  return pending;
}

static void
sweep_leftovers (const GPtrArray *pending)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();

  for (guint i = 0; i < pending->len; i++)
    g_ptr_array_add (paths, ((const BatchTask *) pending->pdata[i])->output);
  batch_output_sweep (paths);
}

static void
print_tasks (const GPtrArray *pending)
{
  for (guint i = 0; i < pending->len; i++)
    {
      const BatchTask *task = pending->pdata[i];
      batch_print ("%s -> %s", task->input, task->output);
    }
  fflush (stdout);
}

BatchExit
batch_run (const BatchOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BatchWorklist) worklist = batch_worklist_new (options, &error);
  g_autoptr (GArray) engines =
      worklist != NULL ? batch_engines_open (options, BATCH_ENGINES_AUTO, &error) : NULL;

  if (engines == NULL || (options->report != NULL && !batch_report_check (options, &error))
      || !batch_libvips_start (&error))
    return batch_complain (error);

  g_autoptr (GPtrArray) pending = list_pending (worklist);
  Run run = { .options = options, .engines = engines };
  batch_progress_start (&run.progress, worklist, options);

  if (!options->dry_run)
    {
      if (options->skip_existing)
        sweep_leftovers (pending);
      convert_all (&run, pending);
    }
  else if (g_strcmp0 (options->report, "-") != 0)
    print_tasks (pending);
  return conclude (&run, FALSE);
}
