#include "tasks/record.h"

#include "io/input.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/xattr.h>
#include <zlib.h>

#define HEX "%" G_GINT64_MODIFIER "x"

enum
{
  MAX_RECORD_BYTES = 80,
};

/* The size and a CRC, which takes a twentieth of the time of a cryptographic hash: it has to tell
 * files apart, not to withstand a forger. */
static gboolean
digest_file (int fd, guint64 *digest, GError **error)
{
  guint8 buffer[1 << 16];
  guint64 size = 0, crc = 0;
  gssize count;

  while ((count = pread (fd, buffer, sizeof buffer, (off_t) size)) > 0)
    {
      crc = crc32 (crc, buffer, (guint) count);
      size += (guint64) count;
    }
  *digest = size << 32 | crc;
  return count == 0 || batch_fail_errno (error, errno, NULL);
}

/* With the values in force, so that spelling out a default changes nothing. */
static void
describe_recipe (GString *text, const LinseedRecipe *recipe)
{
  const LinseedFilter *filter;
  const LinseedSetting *setting;

  for (guint step = 0; (filter = linseed_recipe_filter_at (recipe, step)) != NULL; step++)
    {
      g_string_append_printf (text, "\n%s", linseed_filter_get_name (filter));
      for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
        {
          LinseedUnit unit;
          double value =
              linseed_recipe_get_number (recipe, step, linseed_setting_get_name (setting), &unit);

          g_string_append_printf (text, " %a/%d", value, unit);
        }
    }
}

static gboolean
digest_settings (const BatchTask *task, const BatchOptions *options, guint64 *digest,
                 GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  guint64 map = 0;

  if (task->focus_map != NULL)
    {
      g_auto (BatchFd) fd = batch_input_open (task->focus_map, error);

      if (fd < 0 || !digest_file (fd, &map, error))
        {
          g_prefix_error (error, "%s: ", task->focus_map);
          return FALSE;
        }
    }
  g_string_printf (text, "%s %s " HEX " %s", linseed_version (), task->format->name, map,
                   options->result_flags);
  describe_recipe (text, options->recipe);
  /* Text grids have defaults of their own, so there it matters which settings were given. */
  if (batch_format_is_text_grid (task->input_format) || batch_format_is_text_grid (task->format))
    {
      g_autofree char *given = linseed_recipe_to_string (options->recipe);
      g_string_append (text, given);
    }

  g_autofree char *hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text->str, -1);
  hash[2 * sizeof *digest] = '\0';
  *digest = g_ascii_strtoull (hash, NULL, 16);
  return TRUE;
}

gboolean
batch_record_expect (const BatchTask *task, const BatchOptions *options, int input,
                     BatchRecord *record, GError **error)
{
  *record = (BatchRecord){ task->placement };
  return digest_settings (task, options, &record->settings, error)
         && digest_file (input, &record->input, error);
}

/* The file in the hidden folder that holds an output's records, oldest first. */
static char *
get_log_path (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path), *name = g_path_get_basename (path);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_MD5, name, -1);

  return g_build_filename (folder, BATCH_RECORD_FOLDER, digest, NULL);
}

static gboolean
parse_record (const char *line, BatchRecord *record)
{
  g_auto (GStrv) words = g_strsplit (line, " ", 0);
  guint64 numbers[4];

  if (g_strv_length (words) != G_N_ELEMENTS (numbers))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (!g_ascii_string_to_unsigned (words[i], 16, 0, G_MAXUINT64, &numbers[i], NULL))
      return FALSE;
  *record = (BatchRecord){ (BatchPlacement) numbers[0], numbers[1], numbers[2], numbers[3] };
  return TRUE;
}

BatchRecordMatch
batch_record_find (const char *path, BatchRecord *record)
{
  g_auto (BatchFd) fd = open (path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  g_autofree char *log_path = get_log_path (path);
  g_autofree char *log = NULL;
  char attribute[MAX_RECORD_BYTES + 1] = { 0 };
  guint64 digest;

  if (fd < 0)
    return BATCH_RECORD_NONE;

  gboolean has_attribute = fgetxattr (fd, BATCH_RECORD_ATTRIBUTE, attribute, MAX_RECORD_BYTES) > 0;
  gboolean has_log = g_file_get_contents (log_path, &log, NULL, NULL);

  if (!(has_attribute || has_log) || !digest_file (fd, &digest, NULL))
    return BATCH_RECORD_NONE;

  g_autofree char *text = g_strconcat (has_log ? log : "", "\n", attribute, NULL);
  g_auto (GStrv) lines = g_strsplit (text, "\n", 0);

  for (guint i = g_strv_length (lines); i-- > 0;)
    if (parse_record (lines[i], record) && record->output == digest)
      return BATCH_RECORD_CURRENT;
  for (guint i = g_strv_length (lines); i-- > 0;)
    if (parse_record (lines[i], record))
      return record->input == digest ? BATCH_RECORD_NONE : BATCH_RECORD_CHANGED;
  return BATCH_RECORD_NONE;
}

gboolean
batch_record_read (const char *path, BatchRecord *record)
{
  return batch_record_find (path, record) == BATCH_RECORD_CURRENT;
}

/* Each line starts with its line end, so that one that was cut short spoils no other. */
static gboolean
append_to_log (const char *path, const char *line, GError **error)
{
  g_autofree char *log_path = get_log_path (path), *folder = g_path_get_dirname (log_path);
  g_auto (BatchFd) fd = g_mkdir_with_parents (folder, 0777) == 0
                            ? open (log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
                            : -1;

  return (fd >= 0 && batch_write_all (fd, line, strlen (line)) && fsync (fd) == 0)
         || batch_fail_to_write (log_path, errno, error);
}

gboolean
batch_record_write (BatchRecord *record, int output, const char *path, gboolean may_use_folder,
                    GError **error)
{
  if (!digest_file (output, &record->output, error))
    return FALSE;

  g_autofree char *line = g_strdup_printf ("\n%x " HEX " " HEX " " HEX, record->placement,
                                           record->settings, record->input, record->output);

  return fsetxattr (output, BATCH_RECORD_ATTRIBUTE, line + 1, strlen (line + 1), 0) == 0
         || !may_use_folder || append_to_log (path, line, error);
}
