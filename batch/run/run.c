/* The worker process makes each output under a temporary name. This process alone gives it its
 * final name and counts it, and takes signals only in between, so the report is always true. */
#include "run/run.h"

#include "run/make-output.h"
#include "run/run-report.h"
#include "run/supervisor.h"
#include "tasks/names.h"
#include "tasks/outputs.h"

#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

typedef struct
{
  BatchProgress progress;
  GHashTable *written; /* the inodes of this run's outputs */
} Run;

static char *
identify_file (const char *path)
{
  struct stat status;

  return lstat (path, &status) == 0
             ? g_strdup_printf ("%jx %jx", (uintmax_t) status.st_dev, (uintmax_t) status.st_ino)
             : g_strdup ("");
}

/* Two names can turn out to be one only now: on a file system that ignores case, or through a link
 * to a folder that has since been made. */
static gboolean
publish (Run *run, const BatchTask *task, const char *part, GError **error)
{
  g_autofree char *occupant = identify_file (task->output), *own = identify_file (part);

  if (g_hash_table_contains (run->written, occupant))
    {
      unlink (part);
      return batch_fail (error, BATCH_ERROR_FAILED,
                         _ ("%s is another name for a result of this run"), task->output);
    }
  if (!batch_output_publish (part, task->output, task->result.may_replace, error))
    return FALSE;
  g_hash_table_add (run->written, g_steal_pointer (&own));
  return TRUE;
}

static void
finish_task (BatchTask *task, void *data)
{
  Run *run = data;
  g_autofree char *part = g_steal_pointer (&task->result.temporary_path);

  if (part != NULL && !publish (run, task, part, &task->result.error))
    task->result.outcome = BATCH_OUTCOME_FAILED;
  batch_progress_finish_task (&run->progress, task);
}

static gboolean
read_headers (const BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  g_autoptr (BatchSupervisor) supervisor =
      batch_supervisor_new (worklist->tasks, options, batch_read_name_fields, -1, error);

  return supervisor != NULL && batch_supervisor_run (supervisor, NULL, NULL, NULL, error);
}

/* Removes what a killed run left. */
static void
sweep_leftovers (const BatchWorklist *worklist, const BatchOptions *options)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new ();

  for (guint i = 0; i < worklist->tasks->len; i++)
    g_ptr_array_add (paths, ((const BatchTask *) worklist->tasks->pdata[i])->output);
  if (options->report != NULL)
    g_ptr_array_add (paths, (char *) options->report);
  batch_output_sweep (paths);
}

static void
print_pending (const BatchWorklist *worklist)
{
  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      const BatchTask *task = worklist->tasks->pdata[i];

      if (task->result.outcome == BATCH_OUTCOME_PENDING)
        batch_print ("%s -> %s", task->input, task->output);
    }
  fflush (stdout);
}

/* Holds back the signals that end a run, here and in the worker, and returns a descriptor that can
 * be read while one is waiting. One that nohup or the shell set to be ignored stays so. */
static BatchFd
hold_signals (sigset_t *before)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2 };
  struct sigaction action;
  sigset_t held;

  sigemptyset (&held);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (sigaction (numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset (&held, numbers[i]);
  sigprocmask (SIG_BLOCK, &held, before);
  return signalfd (-1, &held, SFD_CLOEXEC);
}

static BatchExit
work_through (Run *run, BatchSupervisor *supervisor, const sigset_t *usual_mask)
{
  const BatchOptions *options = run->progress.options;
  g_autoptr (GError) error = NULL;
  gboolean ok = batch_supervisor_run (supervisor, &run->progress, finish_task, run, &error);

  if (!ok)
    batch_progress_say (&run->progress, error->message);
  g_clear_error (&error);

  /* These may wait for a reader for ever. */
  if (options->dry_run || (options->report != NULL && batch_report_awaits_reader (options)))
    sigprocmask (SIG_SETMASK, usual_mask, NULL);
  if (options->dry_run && g_strcmp0 (options->report, "-") != 0)
    print_pending (run->progress.worklist);
  batch_progress_sum_up (&run->progress);
  if (options->report != NULL && !batch_report_write (&run->progress, &error))
    return batch_complain (error);
  return ok && run->progress.counts[BATCH_OUTCOME_FAILED] == 0 ? BATCH_EXIT_DONE
                                                               : BATCH_EXIT_FAILED;
}

BatchExit
batch_run (const BatchOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BatchWorklist) worklist = batch_worklist_new (options, &error);

  if (worklist == NULL
      || (batch_template_needs_headers (options->name) && !read_headers (worklist, options, &error))
      || !batch_worklist_assign_outputs (worklist, options, &error))
    return batch_complain (error);

  /* The run outlives a reader of its messages, such as head. */
  if (!options->dry_run || options->report != NULL)
    signal (SIGPIPE, SIG_IGN);

  sigset_t usual_mask;
  g_auto (BatchFd) signals = hold_signals (&usual_mask);
  g_autoptr (BatchSupervisor) supervisor =
      batch_supervisor_new (worklist->tasks, options, batch_make_output, signals, &error);
  BatchExit status;

  if (supervisor == NULL || (options->report != NULL && !batch_report_check (options, &error)))
    status = batch_complain (error);
  else
    {
      g_autoptr (GHashTable) written =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      Run run = { .written = written };

      if ((options->resume || options->skip_existing) && !options->dry_run)
        sweep_leftovers (worklist, options);
      batch_progress_start (&run.progress, worklist, options);
      status = work_through (&run, supervisor, &usual_mask);
    }

  /* A signal that is waiting now ends the process, which is how a shell knows to leave its loop. */
  sigprocmask (SIG_SETMASK, &usual_mask, NULL);
  return status;
}
