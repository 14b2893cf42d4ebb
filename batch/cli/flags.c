#include "cli/flags.h"

#include "formats/format.h"
#include "report/timing/study.h"
#include "tasks/names.h"
#include "text-grid/printer.h"

#include <math.h>

#define FIELD(name) G_STRUCT_OFFSET (BatchOptions, name)

static gboolean
read_switch (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  G_STRUCT_MEMBER (gboolean, options, flag->offset) = TRUE;
  return TRUE;
}

static gboolean
read_path (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  const char **path = &G_STRUCT_MEMBER (const char *, options, flag->offset);
  if (*path != NULL)
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("%s is given twice"), flag->name);
  *path = value;
  return TRUE;
}

static gboolean
parse_whole (const char *text, guint64 minimum, guint64 maximum, guint64 *number)
{
  return g_ascii_string_to_unsigned (text, 10, minimum, maximum, number, NULL);
}

static gboolean
read_count (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  guint64 count;
  if (!parse_whole (value, 1, flag->maximum, &count))
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("%s takes a whole number from 1 to %u, not '%s'"), flag->name,
                       flag->maximum, value);
  G_STRUCT_MEMBER (guint, options, flag->offset) = (guint) count;
  return TRUE;
}

static gboolean
read_decimals (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  guint64 decimals;
  if (!parse_whole (value, 0, BATCH_MAX_DECIMALS, &decimals))
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("%s takes a whole number from 0 to %d, not '%s'"), flag->name,
                       BATCH_MAX_DECIMALS, value);
  options->decimals = (guint) decimals;
  options->has_decimals = TRUE;
  return TRUE;
}

static gboolean
read_another (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  g_ptr_array_add (G_STRUCT_MEMBER (GPtrArray *, options, flag->offset), (char *) value);
  return TRUE;
}

static gboolean
read_template (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return read_path (flag, value, options, error) && batch_template_check (value, error);
}

static gboolean
read_resize (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return batch_resize_parse (&options->resize, value, error);
}

static gboolean
read_memory (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  static const char units[] = "KMG";
  char *end;
  double bytes = g_ascii_strtod (value, &end);
  const char *unit = *end != '\0' ? strchr (units, g_ascii_toupper (*end)) : NULL;

  if (unit != NULL)
    {
      bytes = ldexp (bytes, 10 * (int) (unit - units + 1));
      end++;
    }
  if (*end != '\0' || !(bytes >= 1 && bytes < 0x1p62))
    return batch_fail (error, BATCH_ERROR_USAGE, _ ("%s takes a size such as 512M or 2G, not '%s'"),
                       flag->name, value);
  options->memory = (guint64) bytes;
  return TRUE;
}

static gboolean
read_format (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  options->extension = value[0] == '.' ? value + 1 : value;
  return batch_format_for_writing (options->extension, error) != NULL;
}

static gboolean
read_shard (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (value, "/", 2);
  guint64 shard, shards;

  if (g_strv_length (parts) != 2 || !parse_whole (parts[1], 1, G_MAXINT, &shards)
      || !parse_whole (parts[0], 0, shards - 1, &shard))
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("%s takes K/N with K from 0 to N-1, such as 0/4, not '%s'"), flag->name,
                       value);
  options->shard = (guint) shard;
  options->shards = (guint) shards;
  return TRUE;
}

static gboolean
read_runs (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return study_read_runs (value, &options->runs, error);
}

static gboolean
read_sizes (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return study_read_sizes (value, options->sizes, error);
}

static gboolean
read_blocks (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return study_read_blocks (value, options->blocks, error);
}

static gboolean
read_longest (const BatchFlag *flag, const char *value, BatchOptions *options, GError **error)
{
  return study_read_longest (value, &options->longest, error);
}

const BatchFlag batch_flags[] = {
  /* TRANSLATORS: words in capitals stand for a flag's value. */
  { "--output", "-o", N_ ("OUTPUT"), N_ ("A file, a folder, or - for standard output"),
    BATCH_TAKES_OUTPUT, read_path, FIELD (output) },
  { "--name", NULL, N_ ("TEMPLATE"),
    /* TRANSLATORS: keep the words in braces. */
    N_ ("The outputs' names, with {name}, {n}, {n:04}, {date}, {width}, {height} and {preset}"),
    BATCH_TAKES_FILES, read_template, FIELD (name) },
  { "--format", NULL, N_ ("EXTENSION"),
    N_ ("Write jpg, png, tif, webp, avif, heic, jxl, gif, pnm, txt or csv"), BATCH_TAKES_OUTPUT,
    read_format },
  { "--resize", NULL, N_ ("SIZE"),
    /* xgettext:no-c-format */
    N_ ("Shrink before filtering: 2048 for the longer side, 3000x2000 to fit within, or 50%"),
    BATCH_TAKES_RESULT_FLAGS, read_resize },
  { "--enlarge", NULL, NULL, N_ ("Let --resize make pictures larger too"), BATCH_TAKES_RESULT_FLAGS,
    read_switch, FIELD (resize.enlarges) },
  { "--srgb", NULL, NULL, N_ ("Convert the colors to sRGB, for the web"), BATCH_TAKES_RESULT_FLAGS,
    read_switch, FIELD (finish.srgb) },
  { "--quality", NULL, "N", N_ ("From 1 to 100, for JPEG, WebP, AVIF and HEIC"),
    BATCH_TAKES_RESULT_FLAGS, read_count, FIELD (quality), 100 },
  { "--decimals", NULL, "N", N_ ("How many decimals the numbers of a text chart get"),
    BATCH_TAKES_RESULT_FLAGS, read_decimals },
  { "--strip", NULL, NULL, N_ ("Drop all metadata but the color profile"), BATCH_TAKES_RESULT_FLAGS,
    read_switch, FIELD (finish.strip) },
  { "--strip-location", NULL, NULL, N_ ("Drop the position and place names from the metadata"),
    BATCH_TAKES_RESULT_FLAGS, read_switch, FIELD (finish.strip_location) },
  { "--keep-times", NULL, NULL, N_ ("Give each output its input's time of modification"),
    BATCH_TAKES_RESULT_FLAGS, read_switch, FIELD (keep_times) },
  { "--focus-map", NULL, N_ ("FILE"),
    N_ ("A picture that is white on the subject, or a folder of them named as the inputs"),
    BATCH_TAKES_FILES, read_path, FIELD (focus_map) },
  { "--recursive", NULL, NULL, N_ ("Go into subfolders, and keep their structure"),
    BATCH_TAKES_FOLDERS, read_switch, FIELD (recursive) },
  { "--exclude", NULL, N_ ("GLOB"),
    N_ ("Leave out files and folders of such a name; may be repeated"), BATCH_TAKES_FOLDERS,
    read_another, FIELD (excludes) },
  { "--files-from", NULL, N_ ("FILE"), N_ ("Read inputs from a file, one a line, or from -"),
    BATCH_TAKES_FOLDERS, read_path, FIELD (files_from) },
  { "--overwrite", NULL, NULL, N_ ("Replace outputs that exist"), BATCH_TAKES_OUTPUT, read_switch,
    FIELD (overwrite) },
  { "--resume", NULL, NULL, N_ ("Skip outputs that are up to date, and redo those that are not"),
    BATCH_TAKES_FILES, read_switch, FIELD (resume) },
  { "--skip-existing", NULL, NULL, N_ ("Leave outputs that exist"), BATCH_TAKES_FILES, read_switch,
    FIELD (skip_existing) },
  { "--jobs", NULL, "N", N_ ("How many files to work on at once"), BATCH_TAKES_FILES, read_count,
    FIELD (jobs), BATCH_MAX_JOBS },
  { "--timeout", NULL, N_ ("SECONDS"),
    N_ ("How long a codec may make no progress before its file fails"), BATCH_TAKES_FILES,
    read_count, FIELD (timeout), 1000000 },
  { "--shard", NULL, "K/N", N_ ("Do only part K of N, counted from 0"), BATCH_TAKES_FILES,
    read_shard },
  { "--report", NULL, N_ ("FILE"), N_ ("Write each file's outcome and times as JSON"),
    BATCH_TAKES_FILES, read_path, FIELD (report) },
  { "--dry-run", NULL, NULL, N_ ("List what would be written, and write no image"),
    BATCH_TAKES_FILES, read_switch, FIELD (dry_run) },
  { "--quiet", NULL, NULL, N_ ("Print only failures"), BATCH_TAKES_FILES, read_switch,
    FIELD (quiet) },
  { "--vary", NULL, N_ ("SETTING=LIST"), N_ ("Draw each value of a setting, as in radius=4,8,16"),
    BATCH_TAKES_CELLS, read_path, FIELD (vary) },
  { "--runs", NULL, "N", N_ ("How many timed runs follow the warm-up"), BATCH_TAKES_TIMING,
    read_runs },
  { "--sizes", NULL, N_ ("LIST"), N_ ("Sizes to time, such as 640x480,1000000, or sweep"),
    BATCH_TAKES_TIMING, read_sizes },
  { "--blocks", NULL, N_ ("LIST"), N_ ("A GPU's block sizes to time, such as 64,16x16, or sweep"),
    BATCH_TAKES_TIMING, read_blocks },
  { "--longest", NULL, N_ ("SECONDS"), N_ ("Estimate from a crop where one run would take longer"),
    BATCH_TAKES_TIMING, read_longest },
  { "--from", NULL, N_ ("REPORT"), N_ ("Time nothing, and merge the JSON reports that follow"),
    BATCH_TAKES_RESULTS, read_another, FIELD (from) },
  { "--csv", NULL, NULL, N_ ("Print the timings as CSV"), BATCH_TAKES_RESULTS, read_switch,
    FIELD (csv) },
  { "--plot", NULL, N_ ("FILE"), N_ ("Draw the timings into a .svg or .png file"),
    BATCH_TAKES_RESULTS, read_path, FIELD (plot) },
  { "--device", NULL, N_ ("NAME"), N_ ("auto, or a name from 'linseed devices'; may be repeated"),
    BATCH_TAKES_DEVICE, read_another, FIELD (devices) },
  { "--threads", NULL, "N", N_ ("How many threads filter, in all"), BATCH_TAKES_DEVICE, read_count,
    FIELD (threads), 1024 },
  { "--memory", NULL, N_ ("SIZE"), N_ ("The filters' memory in all, such as 512M or 2G"),
    BATCH_TAKES_DEVICE, read_memory },
  { "--json", NULL, NULL, N_ ("Print one JSON object"), BATCH_TAKES_JSON, read_switch,
    FIELD (json) },
  { "--help", "-h", NULL, N_ ("Explain the command or the filter"), 0, read_switch, FIELD (help) },
  { "--version", NULL, NULL, N_ ("Print the version"), 0, read_switch, FIELD (version) },
  { 0 },
};

const BatchFlag *
batch_flag_find (const char *word)
{
  g_autofree char *name = g_strndup (word, strcspn (word, "="));

  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    if (g_str_equal (name, flag->name) || g_strcmp0 (word, flag->letter) == 0)
      return flag;
  return NULL;
}

char *
batch_flag_get_term (const BatchFlag *flag)
{
  GString *term = g_string_new (flag->name);

  if (flag->letter != NULL)
    g_string_printf (term, "%s, %s", flag->letter, flag->name);
  if (flag->value != NULL)
    g_string_append_printf (term, " %s", _ (flag->value));
  return g_string_free (term, FALSE);
}
