#include "run/gather.h"

#include "convert/text-grid.h"
#include "io/input.h"
#include "io/output.h"
#include "text-grid/grid.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef struct Visit Visit;

/* A folder on the way here, which a link may lead back to. */
struct Visit
{
  struct stat status;
  const Visit *outer;
};

/* The name stays unless it must change: for --format, for a format that is not written, or for
 * want of an image's extension. content is NULL for a file that cannot be read. */
static char *
choose_name (const char *input, const BatchFormat *content, const char *wanted)
{
  g_autofree char *name =
      g_str_equal (input, "-") ? g_strdup ("stdin") : g_path_get_basename (input);
  const char *extension = batch_path_get_extension (name);
  const BatchFormat *named = batch_format_for_extension (extension);
  const BatchFormat *format = named != NULL ? named : content;

  if (wanted == NULL && format != NULL)
    wanted = format->substitute;
  if (wanted == NULL && named == NULL && content != NULL)
    wanted = content->extensions[0];
  if (wanted == NULL)
    return g_steal_pointer (&name);

  g_autofree char *stem =
      g_strndup (name, named != NULL ? (gsize) (extension - 1 - name) : strlen (name));
  return g_strconcat (stem, ".", wanted, NULL);
}

static void
choose_output (BatchTask *task, const BatchFormat *content, const BatchOptions *options,
               const char *folder)
{
  g_autofree char *name = choose_name (task->input, content, options->extension);

  task->output =
      folder != NULL ? g_build_filename (folder, name, NULL) : g_strdup (options->output);
  task->format = batch_format_for_extension (
      batch_path_get_extension (g_str_equal (task->output, "-") ? name : task->output));
}

/* Most text files in a folder are notes, so a text grid there must be one in every way. */
static gboolean
may_be_grid (const BatchTask *task, int fd, const BatchOptions *options)
{
  return !task->in_folder
         || (batch_format_is_text_grid (
                 batch_format_for_extension (batch_path_get_extension (task->input)))
             && batch_recipe_measures (options->recipe) && batch_grid_sniff (fd));
}

static const BatchFormat *
inspect (BatchTask *task, const BatchOptions *options, GError **error)
{
  g_auto (BatchFd) fd = batch_input_open (task->input, error);
  struct stat status;

  if (fd < 0 || !(fstat (fd, &status) == 0 || batch_fail_errno (error, errno, NULL)))
    return NULL;
  task->bytes = (guint64) status.st_size;
  task->file_system = status.st_dev;
  task->inode = status.st_ino;

  const BatchFormat *content = may_be_grid (task, fd, options)
                                   ? batch_format_identify (fd, task->input, error)
                                   : batch_format_sniff (fd, error);
  if (g_str_equal (task->input, "-") || !g_file_test (task->input, G_FILE_TEST_IS_REGULAR))
    task->spool = g_steal_fd (&fd);
  return content;
}

/* A broken "photo.jpg" is a loss to report; macOS's "._photo.jpg" is not. */
static gboolean
claims_to_be_image (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  const BatchFormat *named = batch_format_for_extension (batch_path_get_extension (name));

  return name[0] != '.' && named != NULL && !batch_format_is_text_grid (named);
}

static void
add_file (BatchWorklist *worklist, const BatchOptions *options, const char *input,
          const char *folder, gboolean in_folder)
{
  BatchTask *task = batch_task_new (input);
  task->in_folder = in_folder;
  task->focus_map = g_strdup (options->focus_map);

  const BatchFormat *content = inspect (task, options, &task->result.error);

  if (content == NULL && in_folder && !claims_to_be_image (input))
    {
      worklist->passed_over++;
      batch_task_free (task);
      return;
    }
  task->result.outcome = content != NULL ? BATCH_OUTCOME_PENDING : BATCH_OUTCOME_FAILED;
  if (options->output != NULL)
    choose_output (task, content, options, folder);
  g_ptr_array_add (worklist->tasks, task);
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The output folder is looked up each time, since another shard may make it at any moment. */
static gboolean
is_off_limits (const Visit *visit, const BatchOptions *options)
{
  struct stat output;

  for (const Visit *outer = visit->outer; outer != NULL; outer = outer->outer)
    if (is_same_file (&outer->status, &visit->status))
      return TRUE;
  return options->output != NULL && stat (options->output, &output) == 0
         && is_same_file (&output, &visit->status);
}

static int
is_listed (const struct dirent *entry)
{
  return !g_str_equal (entry->d_name, ".") && !g_str_equal (entry->d_name, "..")
         && !batch_output_is_temporary (entry->d_name);
}

/* By bytes, which is the same order in every locale. */
static int
compare_entries (const struct dirent **a, const struct dirent **b)
{
  return strcmp ((*a)->d_name, (*b)->d_name);
}

static void
add_folder (BatchWorklist *worklist, const BatchOptions *options, const char *input,
            const char *folder, const Visit *visit)
{
  g_autofree struct dirent **entries = NULL;
  int count = scandir (input, &entries, is_listed, compare_entries);

  if (count < 0)
    {
      int number = errno;
      BatchTask *task = batch_task_new (input);
      task->output = g_strdup (folder);
      task->result.outcome = BATCH_OUTCOME_FAILED;
      batch_fail_errno (&task->result.error, number, NULL);
      g_ptr_array_add (worklist->tasks, task);
    }

  for (int i = 0; i < count; i++)
    {
      g_autofree struct dirent *entry = entries[i];
      g_autofree char *path = g_build_filename (input, entry->d_name, NULL);
      g_autofree char *subfolder = g_build_filename (folder, entry->d_name, NULL);
      Visit inner = { .outer = visit };

      if (stat (path, &inner.status) != 0 || S_ISREG (inner.status.st_mode))
        add_file (worklist, options, path, folder, TRUE);
      else if (!S_ISDIR (inner.status.st_mode))
        worklist->passed_over++;
      else if (is_off_limits (&inner, options))
        continue;
      else if (options->recursive)
        add_folder (worklist, options, path, subfolder, &inner);
      else
        worklist->folders_unread++;
    }
}

void
batch_gather (BatchWorklist *worklist, const BatchOptions *options, const char *input,
              const char *folder)
{
  Visit top = { 0 };

  if (g_str_equal (input, "-") || stat (input, &top.status) != 0 || !S_ISDIR (top.status.st_mode))
    add_file (worklist, options, input, folder, FALSE);
  else
    add_folder (worklist, options, input, folder, &top);
}
