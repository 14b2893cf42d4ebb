#include "tasks/names.h"

#include "io/entry.h"
#include "io/input.h"

#include <limits.h>

#define MAX_DIGITS 20

typedef struct
{
  const char *name, *date, *preset;
  guint number, width, height;
} Fields;

/* field is what stands between the braces. */
static gboolean
append_field (GString *path, const char *field, const Fields *fields)
{
  const struct
  {
    const char *name, *text;
    guint number;
  } known[] = {
    { "name", fields->name },         { "date", fields->date },
    { "preset", fields->preset },     { "n", NULL, fields->number },
    { "width", NULL, fields->width }, { "height", NULL, fields->height },
  };
  const char *colon = strchr (field, ':');
  g_autofree char *name = g_strndup (field, strcspn (field, ":"));
  guint64 digits = 1;

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    {
      if (!g_str_equal (name, known[i].name))
        continue;
      if (known[i].text != NULL)
        {
          g_string_append (path, known[i].text);
          return colon == NULL;
        }
      if (colon != NULL
          && !g_ascii_string_to_unsigned (colon + 1, 10, 1, MAX_DIGITS, &digits, NULL))
        return FALSE;
      g_string_append_printf (path, "%0*u", (int) digits, known[i].number);
      return TRUE;
    }
  return FALSE;
}

static gboolean
check_path (const char *path, const char *extension, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (path, "/", 0);

  for (char **part = parts; *part != NULL; part++)
    {
      if (**part == '\0' || g_str_equal (*part, ".") || g_str_equal (*part, ".."))
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("--name gives '%s', which is no name inside the output folder"),
                           path);
      if (strlen (*part) + (part[1] == NULL ? strlen (extension) : 0) > NAME_MAX)
        return batch_fail (error, BATCH_ERROR_USAGE, _ ("--name gives '%s', which is too long"),
                           path);
    }
  return TRUE;
}

/* extension has its dot. */
static char *
expand (const char *template, const Fields *fields, const char *extension, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);

  for (const char *at = template; *at != '\0'; at++)
    {
      gboolean is_brace = *at == '{' || *at == '}';

      if (!is_brace || at[1] == *at)
        {
          g_string_append_c (path, *at);
          at += is_brace;
          continue;
        }

      const char *end = *at == '{' ? strchr (at, '}') : NULL;
      g_autofree char *field = end != NULL ? g_strndup (at + 1, end - at - 1) : NULL;

      if (field == NULL || !append_field (path, field, fields))
        {
          batch_fail (error, BATCH_ERROR_USAGE,
                      _ ("--name cannot fill in '%.*s'; it knows {name}, {n}, {n:04}, {date}, "
                         "{width}, {height} and {preset}"),
                      (int) (end != NULL ? (gsize) (end + 1 - at) : strlen (at)), at);
          return NULL;
        }
      at = end;
    }
  return check_path (path->str, extension, error) ? g_strconcat (path->str, extension, NULL) : NULL;
}

gboolean
batch_template_check (const char *template, GError **error)
{
  g_autofree char *path = expand (template, &(Fields){ "NAME", "DATE", "PRESET" }, "", error);

  return path != NULL;
}

gboolean
batch_template_needs_headers (const char *template)
{
  return template != NULL
         && (strstr (template, "{date") != NULL || strstr (template, "{width") != NULL
             || strstr (template, "{height") != NULL);
}

/* The input's extension stays unless it must change: for --format, for a format that is not
 * written, or for want of an image's extension. NULL for an unreadable file that has none. */
static const char *
choose_extension (const BatchTask *task, const BatchOptions *options)
{
  const char *own = batch_path_get_extension (task->input);
  const BatchFormat *named = batch_format_for_extension (own);
  const BatchFormat *format = named != NULL ? named : task->input_format;

  if (options->writes_one_file && !g_str_equal (options->output, "-"))
    return batch_path_get_extension (options->output);
  if (options->extension != NULL || format == NULL)
    return options->extension;
  if (format->substitute != NULL)
    return format->substitute;
  return named != NULL ? own : format->extensions[0];
}

const BatchFormat *
batch_task_choose_format (const BatchTask *task, const BatchOptions *options)
{
  return batch_format_for_extension (choose_extension (task, options));
}

/* The input's name without an image's extension. */
static char *
get_stem (const BatchTask *task)
{
  char *name =
      g_str_equal (task->input, "-") ? g_strdup ("stdin") : g_path_get_basename (task->input);
  const char *extension = batch_path_get_extension (name);

  if (batch_format_for_extension (extension) != NULL)
    name[extension - 1 - name] = '\0';
  return name;
}

static char *
get_date (const BatchTask *task)
{
  int taken = task->result.date_taken;
  if (taken != 0)
    return g_strdup_printf ("%04d-%02d-%02d", taken / 10000, taken / 100 % 100, taken % 100);

  g_autoptr (GDateTime) modified = g_date_time_new_from_unix_local (task->modified);
  return modified != NULL ? g_date_time_format (modified, "%F") : g_strdup ("0000-00-00");
}

char *
batch_task_choose_output (const BatchTask *task, const BatchOptions *options, const char *template,
                          guint number, GError **error)
{
  if (options->writes_one_file)
    return g_strdup (options->output);
  if (task->modified == 0 && batch_path_is_folder (task->input))
    return g_build_filename (options->output, task->subfolder, NULL);

  const char *letters = choose_extension (task, options);
  g_autofree char *extension = g_strconcat (letters != NULL ? "." : "", letters, NULL);
  g_autofree char *stem = get_stem (task);
  g_autofree char *date = template != NULL ? get_date (task) : NULL;
  Fields fields = {
    stem, date, options->recipe_name, number, task->result.width, task->result.height
  };
  g_autofree char *name = template != NULL ? expand (template, &fields, extension, error)
                                           : g_strconcat (stem, extension, NULL);

  return name != NULL ? g_build_filename (options->output, task->subfolder, name, NULL) : NULL;
}

static gboolean
check_picture (const char *path, GError **error)
{
  if (g_str_equal (path, "-")
      || (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR)))
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("--focus-map takes a file or a folder"));

  g_auto (BatchFd) fd = batch_input_open (path, error);
  return fd >= 0 && batch_format_sniff (fd, error) != NULL;
}

/* Adds a folder's pictures to the index, which has arrays of paths under the path less its
 * extension. The folder's own path, with a slash, marks it as done. */
static void
index_folder (GHashTable *index, const char *folder)
{
  if (!g_hash_table_insert (index, g_strconcat (folder, "/", NULL), g_ptr_array_new ()))
    return;

  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      const char *extension = batch_path_get_extension (path);
      g_autofree char *key =
          g_strndup (path, extension != NULL ? (gsize) (extension - 1 - path) : strlen (path));

      if (!check_picture (path, NULL))
        continue;
      if (!g_hash_table_contains (index, key))
        g_hash_table_insert (index, g_strdup (key), g_ptr_array_new_with_free_func (g_free));
      g_ptr_array_add (g_hash_table_lookup (index, key), g_steal_pointer (&path));
    }
}

/* For a.jpg: a.jpg.png, or else a.jpg, or else a.png. */
static char *
find_in_folder (GHashTable *index, const BatchTask *task, const char *maps, GError **error)
{
  g_autofree char *folder = g_build_filename (maps, task->subfolder, NULL);
  g_autofree char *name = g_path_get_basename (task->input), *stem = get_stem (task);
  g_autofree char *by_name = g_build_filename (folder, name, NULL);
  g_autofree char *by_stem = g_build_filename (folder, stem, NULL);

  index_folder (index, folder);

  GPtrArray *found = g_hash_table_lookup (index, by_name);

  if (found == NULL)
    found = g_hash_table_lookup (index, by_stem);
  if (found == NULL)
    batch_fail (error, BATCH_ERROR_FAILED, _ ("it has no focus map, such as %s.png"), by_stem);
  else if (g_ptr_array_find_with_equal_func (found, by_name, g_str_equal, NULL))
    return g_steal_pointer (&by_name);
  else if (found->len == 1)
    return g_strdup (found->pdata[0]);
  else
    batch_fail (error, BATCH_ERROR_FAILED, _ ("both %s and %s could be its focus map; keep one"),
                (const char *) found->pdata[0], (const char *) found->pdata[1]);
  return NULL;
}

gboolean
batch_tasks_find_focus_maps (const GPtrArray *tasks, const BatchOptions *options, GError **error)
{
  const char *maps = options->focus_map;
  gboolean is_folder = batch_path_is_folder (maps);
  g_autoptr (GHashTable) index =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  if (!is_folder && !check_picture (maps, error))
    {
      g_prefix_error (error, "%s: ", maps);
      return FALSE;
    }
  for (guint i = 0; i < tasks->len; i++)
    {
      BatchTask *task = tasks->pdata[i];

      if (task->result.outcome != BATCH_OUTCOME_PENDING)
        continue;
      task->focus_map =
          is_folder ? find_in_folder (index, task, maps, &task->result.error) : g_strdup (maps);
      if (task->focus_map == NULL)
        task->result.outcome = BATCH_OUTCOME_FAILED;
      else if (is_folder && batch_paths_are_one_entry (task->focus_map, task->input))
        return batch_fail (error, BATCH_ERROR_USAGE,
                           _ ("%s would be its own focus map; keep the maps in another folder"),
                           task->input);
    }
  return TRUE;
}
