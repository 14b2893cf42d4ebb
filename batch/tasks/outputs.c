#include "tasks/outputs.h"

#include "io/entry.h"
#include "io/file.h"
#include "io/output.h"
#include "tasks/names.h"
#include "tasks/record.h"

#include <sys/param.h>
#include <sys/stat.h>

static GHashTable *
entry_table_new (void)
{
  return g_hash_table_new_full (batch_entry_hash, batch_entry_equal, g_free, NULL);
}

/* Two names for one file are one file. */
static gboolean
is_same_input (const BatchTask *a, const BatchTask *b)
{
  struct stat first, second;

  return batch_paths_are_one_entry (a->input, b->input)
         || (stat (a->input, &first) == 0 && stat (b->input, &second) == 0
             && first.st_dev == second.st_dev && first.st_ino == second.st_ino);
}

static gboolean
was_written_beside (const char *path)
{
  BatchRecord record;

  return batch_record_read (path, &record) && record.placement == BATCH_PLACED_BESIDE;
}

/* A run into the inputs' own folder finds its earlier results among them. */
static gboolean
is_earlier_result (const BatchTask *task, const BatchOptions *options)
{
  return task->in_folder && task->placement != BATCH_PLACED_ELSEWHERE
         && (options->skip_existing || (options->resume && was_written_beside (task->input)));
}

/* Names the outputs as if there were no --name, and drops the inputs that must not count: second
 * names of a file, and the results of an earlier run with --name. */
static void
name_plainly (BatchWorklist *worklist, const BatchOptions *options)
{
  g_autoptr (GHashTable) firsts = entry_table_new ();
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      BatchTask *task = worklist->tasks->pdata[i];

      task->format = batch_task_choose_format (task, options);
      task->output = batch_task_choose_output (task, options, NULL, 0, NULL);

      g_autofree BatchEntry *input = batch_entry_new (task->input);
      g_autofree BatchEntry *output = batch_entry_new (task->output);
      const BatchTask *first = g_hash_table_lookup (firsts, output);

      if (!options->writes_one_file && input->file_system == output->file_system
          && input->folder == output->folder && strchr (output->path + output->rest, '/') == NULL)
        task->placement = BATCH_PLACED_BESIDE;
      dropped[i] = options->name != NULL && task->in_folder
                   && task->placement == BATCH_PLACED_BESIDE && was_written_beside (task->input);
      worklist->earlier_results += dropped[i];
      dropped[i] |= first != NULL && task->modified != 0 && is_same_input (first, task);
      if (first == NULL && !dropped[i])
        g_hash_table_insert (firsts, g_steal_pointer (&output), task);
    }
  batch_worklist_drop (worklist, dropped);
}

static gboolean
apply_template (BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      BatchTask *task = worklist->tasks->pdata[i];
      char *output = batch_task_choose_output (task, options, options->name, i + 1, error);

      if (output == NULL)
        return FALSE;
      task->plain_output = task->output;
      task->output = output;
    }
  return TRUE;
}

/* A broken file counts, since it is still somebody's file, unless its output's name is unknown. */
static gboolean
claims_output (const BatchTask *task, const BatchOptions *options)
{
  return task->modified != 0
         && (task->result.error == NULL || !batch_template_needs_headers (options->name));
}

static gboolean
check_outputs_differ (BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  g_autoptr (GHashTable) claims = entry_table_new ();
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);
  BatchTask **tasks = (BatchTask **) worklist->tasks->pdata;

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      const char *path = tasks[i]->output;

      if (!claims_output (tasks[i], options))
        continue;

      g_autofree BatchEntry *output = batch_entry_new (path);
      BatchTask **rival = g_hash_table_lookup (claims, output);

      if (rival != NULL)
        {
          BatchTask **loser = batch_paths_are_one_entry (tasks[i]->input, path) ? &tasks[i] : rival;

          if (!batch_paths_are_one_entry ((*loser)->input, path)
              || !is_earlier_result (*loser, options))
            return batch_fail (error, BATCH_ERROR_USAGE,
                               _ ("%s and %s would both be written to %s; nothing was done"),
                               (*rival)->input, tasks[i]->input, path);
          dropped[loser - tasks] = TRUE;
        }
      if (!dropped[i])
        g_hash_table_replace (claims, g_steal_pointer (&output), &tasks[i]);
    }
  batch_worklist_drop (worklist, dropped);
  return TRUE;
}

/* The task whose result replaces the file at the path, or a link on the way there; if there are
 * several, one that is not the reader. */
static const BatchTask *
find_replacer (GHashTable *writers, const char *path, const BatchTask *reader)
{
  g_autofree BatchEntry *entry = batch_entry_new (path);
  const BatchTask *replacer = NULL;

  for (int links = 0; entry != NULL && links < MAXSYMLINKS; links++)
    {
      g_autofree BatchEntry *link = entry;
      const BatchTask *writer = g_hash_table_lookup (writers, link);

      if (writer != NULL && (replacer == NULL || replacer == reader))
        replacer = writer;
      entry = batch_entry_follow (link);
    }
  return replacer;
}

static gboolean
writes_to_own_name (const BatchTask *task)
{
  return batch_paths_are_one_entry (task->input, task->output);
}

/* Also finds out which tasks work in place. Among those, a link to another's file stays a link. */
static gboolean
check_inputs_survive (BatchWorklist *worklist, GError **error)
{
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);
  g_autoptr (GHashTable) writers = entry_table_new ();
  BatchTask **tasks = (BatchTask **) worklist->tasks->pdata;

  for (guint i = 0; i < worklist->tasks->len; i++)
    if (tasks[i]->result.outcome == BATCH_OUTCOME_PENDING && !g_str_equal (tasks[i]->output, "-"))
      g_hash_table_insert (writers, batch_entry_new (tasks[i]->output), tasks[i]);

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      BatchTask *task = tasks[i];
      const char *path = task->input;
      const BatchTask *replacer = task->modified != 0 ? find_replacer (writers, path, task) : NULL;

      dropped[i] = replacer != NULL && replacer != task && writes_to_own_name (task)
                   && writes_to_own_name (replacer);
      if (replacer == task || dropped[i])
        {
          task->placement = BATCH_PLACED_IN_PLACE;
          replacer = NULL;
        }
      if (replacer == NULL && task->focus_map != NULL)
        {
          path = task->focus_map;
          replacer = find_replacer (writers, path, NULL);
        }
      if (replacer != NULL)
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("the result of %s would replace the input %s; nothing was done"),
                           replacer->input, path);
    }
  batch_worklist_drop (worklist, dropped);
  return TRUE;
}

static int
compare_outputs (const void *a, const void *b)
{
  const BatchTask *first = *(BatchTask *const *) a, *second = *(BatchTask *const *) b;

  return first->plain_output != NULL ? strcmp (first->plain_output, second->plain_output)
                                     : strcmp (first->output, second->output);
}

/* Deals the tasks out in the order of their outputs' plain names, which neither the order of the
 * inputs, nor where they are mounted, nor the locale, nor other shards' progress can change. */
static void
keep_shard (BatchWorklist *worklist, const BatchOptions *options)
{
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);

  g_ptr_array_sort (worklist->tasks, compare_outputs);
  for (guint i = 0; i < worklist->tasks->len; i++)
    dropped[i] = i % options->shards != options->shard;
  batch_worklist_drop (worklist, dropped);
}

/* With --resume the worker decides, since that takes reading the files. */
static void
settle_existing (BatchTask *task, const BatchOptions *options)
{
  BatchResult *result = &task->result;
  gboolean may_exist = options->overwrite || options->skip_existing || options->resume;

  if (result->outcome != BATCH_OUTCOME_PENDING)
    return;
  if (!batch_output_check (task->output, may_exist, &result->error))
    result->outcome = BATCH_OUTCOME_FAILED;
  else if (options->skip_existing && !options->resume && batch_path_is_taken (task->output))
    result->outcome = BATCH_OUTCOME_SKIPPED;
}

gboolean
batch_worklist_assign_outputs (BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  name_plainly (worklist, options);
  if ((options->name != NULL && !apply_template (worklist, options, error))
      || !check_outputs_differ (worklist, options, error)
      || (options->focus_map != NULL
          && !batch_tasks_find_focus_maps (worklist->tasks, options, error))
      || !check_inputs_survive (worklist, error))
    return FALSE;

  if (options->shards > 0)
    keep_shard (worklist, options);
  for (guint i = 0; i < worklist->tasks->len; i++)
    settle_existing (worklist->tasks->pdata[i], options);
  return TRUE;
}
