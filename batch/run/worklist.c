#include "run/worklist.h"

#include "io/input.h"
#include "io/output.h"
#include "run/gather.h"

#include <sys/param.h>
#include <sys/stat.h>

static gboolean
is_folder (const char *path)
{
  return !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);
}

static gboolean
names_folder (const char *output)
{
  return !g_str_equal (output, "-")
         && (is_folder (output) || batch_path_get_extension (output) == NULL);
}

/* Whether the one input's result is text. */
static gboolean
makes_grid (const BatchOptions *options)
{
  const char *extension = options->extension != NULL || options->inputs->len == 0
                              ? options->extension
                              : batch_path_get_extension (options->inputs->pdata[0]);
  const BatchFormat *format = batch_format_for_extension (extension);

  return batch_format_is_text_grid (format);
}

static gboolean
check_file_output (const BatchOptions *options, gboolean is_single, GError **error)
{
  const char *output = options->output;

  if (!is_single)
    return batch_fail (
        error, BATCH_ERROR_USAGE,
        _ ("a folder or several inputs cannot go to the one file '%s'; end it with / "
           "to mean a folder"),
        output);
  if (g_str_equal (output, "-"))
    {
      if (g_strcmp0 (options->report, "-") == 0)
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("the image and the report cannot both go to standard output"));
      return !isatty (STDOUT_FILENO) || makes_grid (options)
             || batch_fail (error, BATCH_ERROR_USAGE,
                            _ ("an image is not written to a terminal; redirect standard output"));
    }

  const BatchFormat *format = batch_format_for_writing (batch_path_get_extension (output), error);
  if (format == NULL)
    {
      g_prefix_error (error, "%s: ", output);
      return FALSE;
    }
  if (options->extension != NULL && batch_format_for_extension (options->extension) != format)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("--format %s contradicts the name '%s'"),
                       options->extension, output);
  return TRUE;
}

static GPtrArray *
list_inputs (const BatchOptions *options, GError **error)
{
  g_autoptr (GPtrArray) inputs = options->files_from != NULL
                                     ? batch_input_read_list (options->files_from, error)
                                     : g_ptr_array_new_with_free_func (g_free);
  if (inputs == NULL)
    return NULL;

  guint readers_of_stdin = g_strcmp0 (options->files_from, "-") == 0;
  for (guint i = 0; i < options->inputs->len; i++)
    g_ptr_array_insert (inputs, (int) i, g_strdup (options->inputs->pdata[i]));
  for (guint i = 0; i < inputs->len; i++)
    readers_of_stdin += g_str_equal (inputs->pdata[i], "-");

  if (readers_of_stdin <= 1)
    return g_steal_pointer (&inputs);
  batch_fail (error, BATCH_ERROR_USAGE, _ ("standard input can be read only once"));
  return NULL;
}

static guint
hash_input (const void *task)
{
  return (guint) ((const BatchTask *) task)->inode;
}

static gboolean
is_same_input (const void *a, const void *b)
{
  const BatchTask *first = a, *second = b;
  return first->file_system == second->file_system && first->inode == second->inode;
}

/* A task that stands for the file or link at a path; its inode is 0 if there is none. */
static BatchTask
identify (const char *path)
{
  struct stat status;

  if (g_str_equal (path, "-") || lstat (path, &status) != 0)
    return (BatchTask){ 0 };
  return (BatchTask){ .file_system = status.st_dev, .inode = status.st_ino };
}

static BatchTask
find_occupant (const BatchTask *task)
{
  return identify (task->output);
}

static void
keep_tasks (BatchWorklist *worklist, const gboolean *dropped)
{
  gsize count;
  g_autofree BatchTask **tasks = (BatchTask **) g_ptr_array_steal (worklist->tasks, &count);

  for (gsize i = 0; i < count; i++)
    if (dropped[i])
      batch_task_free (tasks[i]);
    else
      g_ptr_array_add (worklist->tasks, tasks[i]);
}

/* When a run into the inputs' own folder resumes, it finds its earlier results among them. */
static gboolean
is_earlier_result (const BatchTask *task, const BatchOptions *options)
{
  BatchTask occupant = find_occupant (task);
  return options->skip_existing && task->in_folder && is_same_input (task, &occupant);
}

static gboolean
check_outputs_differ (BatchWorklist *worklist, const BatchOptions *options, GError **error)
{
  g_autoptr (GHashTable) claims = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);
  BatchTask **tasks = (BatchTask **) worklist->tasks->pdata;

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      /* A broken file counts too: it is still somebody's file. */
      if (tasks[i]->inode == 0)
        continue;

      BatchTask **rival = g_hash_table_lookup (claims, tasks[i]->output);
      if (rival != NULL
          && (is_same_input (*rival, tasks[i]) || is_earlier_result (tasks[i], options)))
        {
          dropped[i] = TRUE;
          continue;
        }
      if (rival != NULL && !is_earlier_result (*rival, options))
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("%s and %s would both be written to %s; nothing was done"),
                           (*rival)->input, tasks[i]->input, tasks[i]->output);
      if (rival != NULL)
        dropped[rival - tasks] = TRUE;
      g_hash_table_replace (claims, tasks[i]->output, &tasks[i]);
    }
  keep_tasks (worklist, dropped);
  return TRUE;
}

/* The task, other than this one, whose result replaces its input or a link that leads there.
 * writers has the tasks by their occupants. */
static const BatchTask *
find_replacer (GHashTable *writers, const BatchTask *task)
{
  const BatchTask *writer = g_hash_table_lookup (writers, task);
  /* Replacing one of a file's hard links leaves the others. */
  if (writer != NULL && !is_same_input (writer, task))
    return writer;

  g_autofree char *path = g_strdup (task->input);
  for (int links = 0; links < MAXSYMLINKS; links++)
    {
      g_autofree char *target = g_file_read_link (path, NULL);
      BatchTask file = identify (path);

      writer = target != NULL || links > 0 ? g_hash_table_lookup (writers, &file) : NULL;
      if (writer != NULL && writer != task)
        return writer;
      if (target == NULL)
        break;

      g_autofree char *folder = g_path_get_dirname (path);
      g_free (path);
      path = g_build_filename (g_path_is_absolute (target) ? "" : folder, target, NULL);
    }
  return NULL;
}

static gboolean
check_inputs_survive (const BatchWorklist *worklist, GError **error)
{
  g_autoptr (GHashTable) writers = g_hash_table_new_full (hash_input, is_same_input, g_free, NULL);
  BatchTask **tasks = (BatchTask **) worklist->tasks->pdata;

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      BatchTask occupant = find_occupant (tasks[i]);

      /* Of the writers to one file's hard links, one that reads another file matters most. */
      if (occupant.inode != 0 && tasks[i]->result.outcome == BATCH_OUTCOME_PENDING
          && !(is_same_input (tasks[i], &occupant) && g_hash_table_contains (writers, &occupant)))
        g_hash_table_insert (writers, g_memdup2 (&occupant, sizeof occupant), tasks[i]);
    }
  for (guint i = 0; i < worklist->tasks->len && g_hash_table_size (writers) > 0; i++)
    {
      const BatchTask *replacer = find_replacer (writers, tasks[i]);

      if (replacer != NULL)
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("the result of %s would replace the input %s; nothing was done"),
                           replacer->input, tasks[i]->input);
    }
  return TRUE;
}

static int
compare_outputs (const void *a, const void *b)
{
  return strcmp ((*(BatchTask *const *) a)->output, (*(BatchTask *const *) b)->output);
}

/* Deals the tasks out in the order of their outputs' names, which neither the order of the inputs,
 * nor where they are mounted, nor the locale, nor other shards' progress can change. */
static void
keep_shard (BatchWorklist *worklist, const BatchOptions *options)
{
  g_autofree gboolean *dropped = g_new0 (gboolean, worklist->tasks->len + 1);

  g_ptr_array_sort (worklist->tasks, compare_outputs);
  for (guint i = 0; i < worklist->tasks->len; i++)
    dropped[i] = i % options->shards != options->shard;
  keep_tasks (worklist, dropped);
}

static void
settle_existing (BatchTask *task, const BatchOptions *options)
{
  BatchResult *result = &task->result;

  if (result->outcome != BATCH_OUTCOME_PENDING)
    return;
  if (!batch_output_check (task->output, options->overwrite || options->skip_existing,
                           &result->error))
    result->outcome = BATCH_OUTCOME_FAILED;
  else if (options->skip_existing && find_occupant (task).inode != 0)
    result->outcome = BATCH_OUTCOME_SKIPPED;
}

BatchWorklist *
batch_worklist_new (const BatchOptions *options, GError **error)
{
  g_autoptr (GPtrArray) inputs = list_inputs (options, error);
  if (inputs == NULL)
    return NULL;

  g_autoptr (BatchWorklist) worklist = g_new0 (BatchWorklist, 1);
  worklist->tasks = g_ptr_array_new_with_free_func (batch_task_free);
  worklist->is_single = inputs->len == 1 && !is_folder (inputs->pdata[0]);
  if (options->output == NULL)
    {
      for (guint i = 0; i < inputs->len; i++)
        batch_gather (worklist, options, inputs->pdata[i], NULL);
      return g_steal_pointer (&worklist);
    }

  const char *folder = names_folder (options->output) ? options->output : NULL;
  if (folder == NULL && !check_file_output (options, worklist->is_single, error))
    return NULL;

  for (guint i = 0; i < inputs->len; i++)
    batch_gather (worklist, options, inputs->pdata[i], folder);
  if (!check_outputs_differ (worklist, options, error) || !check_inputs_survive (worklist, error))
    return NULL;

  if (options->shards > 0)
    keep_shard (worklist, options);
  for (guint i = 0; i < worklist->tasks->len; i++)
    settle_existing (worklist->tasks->pdata[i], options);
  return g_steal_pointer (&worklist);
}

void
batch_worklist_free (BatchWorklist *worklist)
{
  g_ptr_array_unref (worklist->tasks);
  g_free (worklist);
}
