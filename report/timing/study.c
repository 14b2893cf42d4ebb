#include "report/timing/study.h"
#include "config.h"
#include <glib/gi18n-lib.h>
#include <math.h>

/* Four runs of each of a few devices then end within 20 seconds. */
#define DEFAULT_LONGEST 1.5

static const StudySize default_size = { 1920, 1080 };

gboolean
study_has_driver (const LinseedDevice *device)
{
  return device != linseed_device_at (0) && device != linseed_device_at (1);
}

gboolean
study_takes_by_default (const LinseedDevice *device)
{
  return linseed_device_get_problem (device) == NULL
         && (!study_has_driver (device) || linseed_device_is_gpu (device));
}

GPtrArray *
study_list_default_devices (void)
{
  GPtrArray *names = g_ptr_array_new ();
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    if (study_takes_by_default (device))
      g_ptr_array_add (names, (char *) linseed_device_get_name (device));
  return names;
}

static void
keep (Measurement *result, void *results)
{
  results_add (results, result);
}

StudyListener
study_collect (Results *results)
{
  return (StudyListener){ .found = keep, .data = results };
}

/* NULL where the kernel does not say, as on many ARM machines. */
static char *
name_processor (void)
{
  g_autofree char *facts = NULL;
  g_autoptr (GRegex) pattern = g_regex_new ("^model name\\s*: *(.+)$", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_file_get_contents ("/proc/cpuinfo", &facts, NULL, NULL)
                 && g_regex_match (pattern, facts, 0, &match)
             ? g_match_info_fetch (match, 1)
             : NULL;
}

typedef struct
{
  const Study *study;
  LinseedComparison *comparison;
  Measurement *common; /* what all results at this size share */
  double done, total;
  const char *fastest;
  double least;
} Run;

static void
describe_device (Measurement *result, const LinseedDevice *device)
{
  g_free (result->device);
  g_free (result->description);
  g_free (result->kind);
  result->device = g_strdup (linseed_device_get_name (device));
  result->description = g_strdup (linseed_device_get_description (device));
  result->kind = g_strdup (linseed_device_is_gpu (device) ? KIND_GPU
                           : study_has_driver (device)    ? KIND_EMULATED
                                                          : KIND_PROCESSOR);
}

static void
copy_figures (Measurement *result, const LinseedTiming *timing)
{
  const LinseedDevice *device = linseed_timing_get_device (timing), *reference;
  guint64 compared, differing;
  int width, height;

  result->runs = linseed_timing_get_runs (timing);
  result->median = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.5);
  result->fastest = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0);
  result->slowest = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 1);
  result->spread = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.75)
                   - linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.25);
  result->upload = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_UPLOAD, 0.5);
  result->kernels = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_KERNELS, 0.5);
  result->download = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_DOWNLOAD, 0.5);
  result->cold_start = linseed_timing_get_cold_start (timing);
  if (device != NULL)
    describe_device (result, device);
  if (linseed_timing_get_crop (timing, &width, &height))
    {
      result->crop_width = width;
      result->crop_height = height;
    }
  if ((reference = linseed_timing_get_agreement (timing, &compared, &differing)) != NULL)
    {
      result->reference = g_strdup (linseed_device_get_name (reference));
      result->compared = (double) compared;
      result->differing = (double) differing;
    }
}

/* Times the extra work, or without one the named device, and hands over a copy of the result. */
static gboolean
measure (Run *run, Measurement *result, const char *device, const StudyExtra *extra, GError **error)
{
  const Study *study = run->study;
  gboolean waits = study->limits_only_serial && g_strcmp0 (device, "serial") != 0;
  double longest = 1000 * (study->longest > 0 ? study->longest : waits ? 0 : DEFAULT_LONGEST);
  g_autoptr (GError) failure = NULL;

  if (study->listener.starting != NULL)
    study->listener.starting (result, run->done / run->total, study->listener.data);

  g_autoptr (LinseedTiming) timing =
      extra != NULL ? linseed_comparison_measure_other (run->comparison, extra->run, extra->data,
                                                        longest, &failure)
                    : linseed_comparison_measure (
                        run->comparison, device, (guint) MAX (result->block, 0), longest, &failure);

  if (g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_CANCELLED))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (timing != NULL)
    copy_figures (result, timing);
  else
    {
      result->problem = g_strdup (failure->message);
      result->broke = !g_error_matches (failure, LINSEED_ERROR, LINSEED_ERROR_USAGE);
    }
  study->listener.found (measurement_copy (result), study->listener.data);
  return TRUE;
}

/* What is known of a device before it has run. */
static Measurement *
introduce (const Run *run, const char *name)
{
  Measurement *result = measurement_copy (run->common);

  describe_device (result, linseed_comparison_get_device (run->comparison, name));
  result->asked = g_str_equal (name, "auto") ? g_strdup (name) : NULL;
  return result;
}

static gboolean
time_device (Run *run, const char *name, GError **error)
{
  const GArray *blocks = run->study->blocks;
  g_autoptr (Measurement) plain = introduce (run, name);

  if (!measure (run, plain, name, NULL, error))
    return FALSE;
  if (plain->median > 0 && plain->median < run->least)
    {
      run->least = plain->median;
      run->fastest = name;
    }

  for (guint i = 0; plain->kernels >= 0 && plain->asked == NULL && i < blocks->len; i++)
    {
      g_autoptr (Measurement) result = introduce (run, name);

      result->block = g_array_index (blocks, guint, i);
      if (!measure (run, result, name, NULL, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
time_size (Run *run, StudySize size, GError **error)
{
  const Study *study = run->study;

  if (!linseed_comparison_set_image (run->comparison, study->image, size.width, size.height, error))
    return FALSE;
  run->common->width = size.width;
  run->common->height = size.height;
  run->fastest = "cpu";
  run->least = G_MAXDOUBLE;

  for (guint i = 0; i < study->devices->len; i++, run->done++)
    if (!time_device (run, study->devices->pdata[i], error))
      return FALSE;
  for (const StudyExtra *extra = study->extras; extra < study->extras + study->n_extras;
       extra++, run->done++)
    {
      g_autoptr (Measurement) result = measurement_copy (run->common);

      extra->describe (result, run->fastest, extra->data);
      if (!measure (run, result, NULL, extra, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
study_run (const Study *study, LinseedComparison *comparison, GError **error)
{
  g_autoptr (Measurement) common = measurement_new ();
  Run run = { study, comparison, common,
              .total = MAX (study->sizes->len, 1) * (study->devices->len + study->n_extras) };
  StudySize own = default_size;

  for (guint i = 0; i < study->devices->len; i++)
    if (!linseed_comparison_add_device (comparison, study->devices->pdata[i], error))
      return FALSE;

  common->recipe =
      study->recipe != NULL ? linseed_recipe_to_string (study->recipe) : g_strdup ("stats");
  common->image = g_strdup (study->image_name);
  common->processor = name_processor ();
  common->version = g_strdup (linseed_version ());
  common->threads = linseed_comparison_get_threads (comparison);
  common->bytes_per_pixel = 3;
  if (study->image != NULL)
    {
      common->bytes_per_pixel = (double) linseed_image_get_pixel_size (study->image);
      own = (StudySize){ linseed_image_get_width (study->image),
                         linseed_image_get_height (study->image) };
    }

  if (study->sizes->len == 0)
    return time_size (&run, own, error);
  for (guint i = 0; i < study->sizes->len; i++)
    if (!time_size (&run, g_array_index (study->sizes, StudySize, i), error))
      return FALSE;
  return TRUE;
}

/* Reads the values of the flags that the command and GIMP's scripts share. */

#define MAX_SIDE 1000000
#define MAX_GIGAPIXELS 4
#define MAX_RUNS 100000
#define MAX_BLOCK 1000000

#define SIZE_SWEEP "1000,3000,10000,30000,100000,300000,1000000,3000000,10000000,30000000,100000000"
#define BLOCK_SWEEP "16,32,64,128,256,512"

/* A count comes out with the height 0. */
static gboolean
read_item (const char *text, guint64 most, guint64 *width, guint64 *height)
{
  g_auto (GStrv) sides = g_strsplit_set (text, "xX", 2);

  *height = 0;
  if (g_strv_length (sides) != 2)
    return g_ascii_string_to_unsigned (text, 10, 1, most, width, NULL);
  return g_ascii_string_to_unsigned (sides[0], 10, 1, MAX_SIDE, width, NULL)
         && g_ascii_string_to_unsigned (sides[1], 10, 1, MAX_SIDE, height, NULL)
         && *width * *height <= most;
}

static char **
split (const char *text, const char *sweep)
{
  g_autoptr (GRegex) word = g_regex_new ("(^|,)\\s*\\Ksweep(?=\\s*(,|$))", G_REGEX_RAW, 0, NULL);
  g_autofree char *list = g_regex_replace_literal (word, text, -1, 0, sweep, 0, NULL);

  return g_strsplit (list, ",", -1);
}

static void
append_once (GArray *array, gconstpointer item)
{
  gsize size = g_array_get_element_size (array);

  for (guint i = 0; i < array->len; i++)
    if (memcmp (array->data + i * size, item, size) == 0)
      return;
  g_array_append_vals (array, item, 1);
}

gboolean
study_read_sizes (const char *text, GArray *sizes, GError **error)
{
  g_auto (GStrv) items = split (text, SIZE_SWEEP);

  for (char **item = items; *item != NULL; item++)
    {
      guint64 width, height;

      if (!read_item (g_strstrip (*item), MAX_GIGAPIXELS * G_GUINT64_CONSTANT (1000000000), &width,
                      &height))
        {
          g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                       _ ("--sizes takes sizes such as 640x480, counts of pixels up to %d "
                          "gigapixels, or sweep, not '%s'"),
                       MAX_GIGAPIXELS, *item);
          return FALSE;
        }
      if (height == 0)
        {
          guint64 count = width;

          width = (guint64) ceil (sqrt ((double) count));
          height = (count + width / 2) / width;
        }
      append_once (sizes, &(StudySize){ (int) width, (int) height });
    }
  return TRUE;
}

gboolean
study_read_blocks (const char *text, GArray *blocks, GError **error)
{
  g_auto (GStrv) items = split (text, BLOCK_SWEEP);

  for (char **item = items; *item != NULL; item++)
    {
      guint64 width, height;

      if (!read_item (g_strstrip (*item), MAX_BLOCK, &width, &height))
        {
          g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                       _ ("--blocks takes counts of threads such as 128, sizes such as 16x16, or "
                          "sweep, not '%s'"),
                       *item);
          return FALSE;
        }
      append_once (blocks, &(guint){ (guint) (width * MAX (height, 1)) });
    }
  return TRUE;
}

gboolean
study_read_runs (const char *text, guint *runs, GError **error)
{
  guint64 count;

  if (!g_ascii_string_to_unsigned (text, 10, 1, MAX_RUNS, &count, NULL))
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                   _ ("%s takes a whole number from 1 to %u, not '%s'"), "--runs", MAX_RUNS, text);
      return FALSE;
    }
  *runs = (guint) count;
  return TRUE;
}

gboolean
study_read_longest (const char *text, double *seconds, GError **error)
{
  char *end;

  *seconds = g_ascii_strtod (text, &end);
  if (*end == '\0' && *seconds > 0 && isfinite (*seconds))
    return TRUE;
  g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
               _ ("--longest takes seconds above 0, such as 2.5, not '%s'"), text);
  return FALSE;
}
