#include "tasks/worklist.h"

#include "convert/text-grid.h"
#include "formats/splitter.h"
#include "io/input.h"
#include "io/output.h"
#include "tasks/record.h"
#include "text-grid/grid.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>

typedef struct Visit Visit;

/* A folder on the way down, which a link may lead back to. */
struct Visit
{
  const char *path;
  const char *subfolder; /* the part of the path below the folder that was named */
  struct stat status;
  const Visit *outer;
};

static BatchTask *
task_new (const char *input, const char *subfolder)
{
  BatchTask *task = g_new (BatchTask, 1);

  *task = (BatchTask){ .input = g_strdup (input), .subfolder = g_strdup (subfolder), .spool = -1 };
  return task;
}

static void
task_free (void *data)
{
  BatchTask *task = data;

  if (task->spool >= 0)
    close (task->spool);
  g_clear_error (&task->result.error);
  g_free (task->result.temporary_path);
  g_free (task->input);
  g_free (task->subfolder);
  g_free (task->output);
  g_free (task->plain_output);
  g_free (task->focus_map);
  g_free (task);
}

/* Most text files in a folder are notes, so a text grid there must be one in every way. */
static gboolean
may_be_grid (const BatchTask *task, int fd, const BatchOptions *options)
{
  const BatchFormat *named = batch_format_for_extension (batch_path_get_extension (task->input));

  return !task->in_folder
         || (batch_format_is_text_grid (named) && batch_recipe_measures (options->recipe)
             && batch_grid_sniff (fd));
}

static gboolean
is_pipe (const char *path)
{
  struct stat status;

  return g_str_equal (path, "-") || (stat (path, &status) == 0 && S_ISFIFO (status.st_mode));
}

/* Sets the task's content or its error. Returns the kind of a picture that is not read. */
static const char *
inspect (BatchTask *task, const BatchOptions *options)
{
  GError **error = &task->result.error;
  g_auto (BatchFd) fd = batch_input_open (task->input, error);
  struct stat status;

  if (fd < 0 || !(fstat (fd, &status) == 0 || batch_fail_errno (error, errno, NULL)))
    return NULL;
  task->bytes = (guint64) status.st_size;
  task->modified = MAX (status.st_mtime, 1);
  task->input_format = may_be_grid (task, fd, options)
                           ? batch_format_identify (fd, task->input, error)
                           : batch_format_sniff (fd, error);
  if (task->input_format == NULL)
    return batch_format_name_unread (fd, task->input);
  if (!g_str_equal (task->input, "-") && g_file_test (task->input, G_FILE_TEST_IS_REGULAR))
    return NULL;

  if (batch_splitter_finds_several (fd))
    batch_fail (error, BATCH_ERROR_FAILED,
                _ ("the pipe holds several pictures, which can only be filtered to standard "
                   "output, with -o -"));
  task->spool = g_steal_fd (&fd);
  return NULL;
}

/* A broken "photo.jpg" is a loss to report; macOS's "._photo.jpg" is not. */
static gboolean
claims_to_be_image (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  const BatchFormat *named = batch_format_for_extension (batch_path_get_extension (name));

  return name[0] != '.' && named != NULL && !batch_format_is_text_grid (named);
}

/* visit is NULL for a file that was named. */
static void
add_file (BatchWorklist *worklist, const BatchOptions *options, const char *path,
          const Visit *visit)
{
  BatchTask *task = task_new (path, visit != NULL ? visit->subfolder : "");

  task->in_folder = visit != NULL;
  task->is_stream = g_strcmp0 (options->output, "-") == 0 && is_pipe (path);

  const char *unread = task->is_stream ? NULL : inspect (task, options);

  if (task->result.error != NULL)
    task->result.outcome = BATCH_OUTCOME_FAILED;
  if (task->result.error == NULL || !task->in_folder || claims_to_be_image (path))
    {
      g_ptr_array_add (worklist->tasks, task);
      return;
    }
  if (unread != NULL)
    g_array_append_vals (worklist->unread, &(BatchUnread){ g_strdup (path), unread }, 1);
  else
    worklist->passed_over++;
  task_free (task);
}

/* A pattern with no slash is for a name. One with a slash is for any part of a path. */
static gboolean
matches (const char *pattern, const char *path, gboolean is_folder)
{
  g_autofree char *name = g_path_get_basename (path);

  if (strchr (pattern, '/') == NULL)
    return fnmatch (pattern, name, 0) == 0;

  g_autofree char *whole = g_strconcat (pattern, g_str_has_suffix (pattern, "/") ? "*" : "", NULL);
  g_autofree char *subject = g_strconcat (path, is_folder ? "/" : "", NULL);
  const char *relative = g_str_has_prefix (whole, "./") ? whole + 2 : whole;

  for (const char *tail = subject; *tail != '\0'; tail++)
    if ((tail == subject || tail[-1] == '/')
        && fnmatch (relative, tail, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
is_excluded (const BatchOptions *options, const char *path, gboolean is_folder)
{
  for (guint i = 0; i < options->excludes->len; i++)
    if (matches (options->excludes->pdata[i], path, is_folder))
      return TRUE;
  return FALSE;
}

/* Where systems and network drives keep deleted files, snapshots and previews. */
static gboolean
is_hidden_folder (const char *name)
{
  static const char *const names[] = {
    "@eaDir",
    "#recycle",
    "#snapshot",
    "@Recycle",
    "@Recently-Snapshot",
    "@__thumb",
    "$RECYCLE.BIN",
    "RECYCLER",
    "lost+found",
    "System Volume Information",
    "__MACOSX",
    "~snapshot",
    "Network Trash Folder",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (name, names[i]) == 0)
      return TRUE;
  return name[0] == '.';
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Looked up each time, since another shard may make the output folder at any moment. */
static gboolean
is_at (const char *path, const struct stat *status)
{
  struct stat named;

  return path != NULL && stat (path, &named) == 0 && is_same_file (&named, status);
}

static gboolean
is_off_limits (const Visit *visit, const BatchOptions *options)
{
  for (const Visit *outer = visit->outer; outer != NULL; outer = outer->outer)
    if (is_same_file (&outer->status, &visit->status))
      return TRUE;
  return is_at (options->output, &visit->status) || is_at (options->focus_map, &visit->status);
}

/* Android's wastebasket is a prefix. */
static int
is_listed (const struct dirent *entry)
{
  const char *name = entry->d_name;

  return !g_str_equal (name, ".") && !g_str_equal (name, "..") && !batch_output_is_temporary (name)
         && !g_str_equal (name, BATCH_RECORD_FOLDER) && !g_str_has_prefix (name, ".trashed-");
}

/* By bytes, which is the same order in every locale. */
static int
compare_entries (const struct dirent **a, const struct dirent **b)
{
  return strcmp ((*a)->d_name, (*b)->d_name);
}

static void
add_folder (BatchWorklist *worklist, const BatchOptions *options, const Visit *visit)
{
  g_autofree struct dirent **entries = NULL;
  int count = scandir (visit->path, &entries, is_listed, compare_entries);

  if (count < 0)
    {
      int number = errno;
      BatchTask *task = task_new (visit->path, visit->subfolder);

      task->result.outcome = BATCH_OUTCOME_FAILED;
      batch_fail_errno (&task->result.error, number, NULL);
      g_ptr_array_add (worklist->tasks, task);
    }

  for (int i = 0; i < count; i++)
    {
      g_autofree struct dirent *entry = entries[i];
      g_autofree char *path = g_build_filename (visit->path, entry->d_name, NULL);
      g_autofree char *subfolder = g_build_filename (visit->subfolder, entry->d_name, NULL);
      Visit inner = { path, subfolder, .outer = visit };
      gboolean exists = stat (path, &inner.status) == 0;
      gboolean is_folder = exists && S_ISDIR (inner.status.st_mode);

      if (is_excluded (options, path, is_folder) || (exists && is_off_limits (&inner, options)))
        continue;
      if (!exists || S_ISREG (inner.status.st_mode))
        add_file (worklist, options, path, visit);
      else if (!is_folder)
        worklist->passed_over++;
      else if (is_hidden_folder (entry->d_name))
        worklist->folders_hidden += options->recursive;
      else if (options->recursive)
        add_folder (worklist, options, &inner);
      else
        worklist->folders_unread++;
    }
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

static void
clear_unread (void *unread)
{
  g_free (((BatchUnread *) unread)->path);
}

BatchWorklist *
batch_worklist_new (const BatchOptions *options, GError **error)
{
  g_autoptr (GPtrArray) inputs = list_inputs (options, error);
  if (inputs == NULL)
    return NULL;

  gboolean is_single = inputs->len == 1 && !batch_path_is_folder (inputs->pdata[0]);
  if (options->writes_one_file && !is_single)
    {
      batch_fail (error, BATCH_ERROR_USAGE,
                  _ ("a folder or several inputs cannot go to the one file '%s'; end it with / "
                     "to mean a folder"),
                  options->output);
      return NULL;
    }

  BatchWorklist *worklist = g_new0 (BatchWorklist, 1);
  worklist->tasks = g_ptr_array_new_with_free_func (task_free);
  worklist->unread = g_array_new (FALSE, FALSE, sizeof (BatchUnread));
  g_array_set_clear_func (worklist->unread, clear_unread);
  worklist->is_single = is_single;

  for (guint i = 0; i < inputs->len; i++)
    {
      Visit top = { inputs->pdata[i], "" };
      gboolean is_folder = batch_path_is_folder (top.path) && stat (top.path, &top.status) == 0;

      if (is_excluded (options, top.path, is_folder))
        continue;
      if (is_folder)
        add_folder (worklist, options, &top);
      else
        add_file (worklist, options, top.path, NULL);
    }
  return worklist;
}

void
batch_worklist_free (BatchWorklist *worklist)
{
  g_ptr_array_unref (worklist->tasks);
  g_array_unref (worklist->unread);
  g_free (worklist);
}

void
batch_worklist_drop (BatchWorklist *worklist, const gboolean *dropped)
{
  gsize count;
  g_autofree BatchTask **tasks = (BatchTask **) g_ptr_array_steal (worklist->tasks, &count);

  for (gsize i = 0; i < count; i++)
    if (dropped[i])
      task_free (tasks[i]);
    else
      g_ptr_array_add (worklist->tasks, tasks[i]);
}

void
batch_worklist_say_unread (const BatchWorklist *worklist)
{
  for (guint i = 0; i < worklist->unread->len; i++)
    {
      const BatchUnread *unread = &g_array_index (worklist->unread, BatchUnread, i);

      /* TRANSLATORS: a file's name, and that of a format, such as JPEG 2000. */
      batch_say (_ ("%s: left out, since %s pictures are not read"), unread->path, unread->kind);
    }
}
