/* The worker process makes each output under a temporary name. This process alone gives it its
 * final name and counts it, and takes signals only in between, so the report is always true. */
#include "run/run.h"

#include "io/input.h"
#include "run/frames.h"
#include "run/names.h"
#include "run/outputs.h"
#include "run/record.h"
#include "run/run-report.h"
#include "run/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

typedef struct
{
  BatchProgress progress;
  GHashTable *written; /* the inodes of this run's outputs */
} Run;

/* In the worker ----------------------------------------------------------------------------------
 */

/* For --resume: settles the task, or says whether it may replace the file that is in its way. */
static gboolean
judge_existing (const BatchTask *task, const BatchOptions *options, BatchResult *result,
                GError **error)
{
  gboolean in_place = task->placement == BATCH_PLACED_IN_PLACE;
  BatchRecord found, expected;

  /* What another run made in place is now an original, as is any other result that is the input. */
  if (batch_record_read (task->output, &found)
      && in_place == (found.placement == BATCH_PLACED_IN_PLACE))
    {
      if (!batch_record_expect (task, options, task->spool, &expected, error))
        return FALSE;
      if (found.settings == expected.settings && found.input == expected.input)
        result->outcome = BATCH_OUTCOME_SKIPPED;
      else if (in_place)
        return batch_fail (error, BATCH_ERROR_FAILED,
                           _ ("it was already filtered in place, with other settings; only a run "
                              "without --resume filters it again"));
      result->may_replace = TRUE;
      return TRUE;
    }
  if (options->skip_existing)
    result->outcome = BATCH_OUTCOME_SKIPPED;
  return options->skip_existing || options->overwrite
         || batch_fail (error, BATCH_ERROR_FAILED,
                        _ ("%s exists and is not a recorded result; --overwrite replaces it, "
                           "--skip-existing leaves it"),
                        task->output);
}

static gboolean
check_unchanged (int fd, const struct stat *before, GError **error)
{
  struct stat now;

  return (fstat (fd, &now) == 0 && now.st_size == before->st_size
          && now.st_mtim.tv_sec == before->st_mtim.tv_sec
          && now.st_mtim.tv_nsec == before->st_mtim.tv_nsec)
         || batch_fail (error, BATCH_ERROR_FAILED, _ ("the file changed while it was read"));
}

/* Records the output, and leaves it ready for its name. */
static gboolean
seal_output (const BatchTask *task, const BatchOptions *options, const struct stat *input,
             BatchOutput *output, BatchResult *result, GError **error)
{
  gboolean is_one_of_many = task->in_folder || options->inputs->len != 1;
  const struct timespec times[] = { input->st_atim, input->st_mtim };
  int fd = batch_output_get_fd (output);
  BatchRecord record;

  if (!batch_record_expect (task, options, task->spool, &record, error)
      || !check_unchanged (task->spool, input, error)
      || !batch_record_write (&record, fd, task->output, options->resume || is_one_of_many, error))
    return FALSE;
  if (options->keep_times && futimens (fd, times) != 0)
    return batch_output_fail (output, errno, error);
  result->part = batch_output_seal (output, error);
  return result->part != NULL;
}

/* The task's input is open, so that all of this is about one file, whatever becomes of its name.
 * original is the file that it is a copy of, or itself. */
static gboolean
make_output (const BatchTask *task, int original, const BatchJob *job, BatchResult *result,
             GError **error)
{
  const BatchOptions *options = job->options;
  struct stat input;

  if (fstat (task->spool, &input) != 0)
    return batch_fail_errno (error, errno, NULL);
  if (options->resume && batch_path_is_taken (task->output)
      && !judge_existing (task, options, result, error))
    return FALSE;
  if (result->outcome == BATCH_OUTCOME_SKIPPED || options->dry_run)
    return TRUE;

  gboolean may_replace = options->overwrite || result->may_replace;
  g_autoptr (BatchOutput) output = batch_output_open (task->output, may_replace, error);
  if (output == NULL)
    return FALSE;

  batch_output_restrict (output, original);
  batch_slot_enter (job->slot);
  *result = batch_convert (task, options, job->engine, output, &job->slot->file);
  batch_slot_leave (job->slot);
  result->may_replace = may_replace;
  if (result->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&result->error));
      return FALSE;
    }
  return g_str_equal (task->output, "-")
             ? batch_output_commit (output, error)
             : seal_output (task, options, &input, output, result, error);
}

static BatchResult
filter_task (const BatchTask *task, const BatchJob *job)
{
  BatchResult result = { 0 };
  GError *error = NULL;
  BatchTask opened = *task;

  if (task->is_stream)
    return job->options->dry_run ? result : batch_frames_filter (task, job);

  batch_slot_enter (job->slot);
  g_auto (BatchFd) fd = task->spool < 0 ? batch_input_open (task->input, &error) : -1;
  batch_slot_leave (job->slot);

  opened.spool = MAX (fd, task->spool);
  if (error != NULL
      || !make_output (&opened, g_str_equal (task->input, "-") ? STDIN_FILENO : fd, job, &result,
                       &error))
    return (BatchResult){ .outcome = BATCH_OUTCOME_FAILED, .error = error };
  return result;
}

static BatchResult
inspect_task (const BatchTask *task, const BatchJob *job)
{
  batch_slot_enter (job->slot);
  BatchResult result = batch_inspect (task, job->options);
  batch_slot_leave (job->slot);

  result.outcome = BATCH_OUTCOME_PENDING;
  return result;
}

/* In the supervisor ------------------------------------------------------------------------------
 */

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
  g_autofree char *part = g_steal_pointer (&task->result.part);

  if (part != NULL && !publish (run, task, part, &task->result.error))
    task->result.outcome = BATCH_OUTCOME_FAILED;
  batch_progress_finish_task (&run->progress, task);
}

static gboolean
read_headers (const BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  g_autoptr (BatchSupervisor) supervisor =
      batch_supervisor_new (worklist->tasks, options, inspect_task, -1, error);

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
      batch_supervisor_new (worklist->tasks, options, filter_task, signals, &error);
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
