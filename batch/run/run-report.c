#include "run/run-report.h"

#include "io/input.h"

#include <errno.h>

#define OPENING "{\"format\":"

static const char *const outcome_names[BATCH_OUTCOME_COUNT] = {
  [BATCH_OUTCOME_PENDING] = "pending",
  [BATCH_OUTCOME_WRITTEN] = "written",
  [BATCH_OUTCOME_SKIPPED] = "skipped",
  [BATCH_OUTCOME_FAILED] = "failed",
};

/* An earlier report gives way, so that a run can be resumed with the same words. Any other file
 * stays, even with --overwrite: "--report *.jpg" is an easy slip. */
static gboolean
may_replace (const char *path)
{
  if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return TRUE;

  g_auto (BatchFd) fd = batch_input_open (path, NULL);
  char head[sizeof OPENING] = { 0 };
  gssize length = read (fd, head, sizeof head - 1);
  return length == 0 || g_str_equal (head, OPENING);
}

/* A pipe, a device or a link to any file: /dev/stdout is a link, which must not be replaced. */
static gboolean
is_stream (const char *path)
{
  return g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_DIR)
         && (g_file_test (path, G_FILE_TEST_IS_SYMLINK)
             || !g_file_test (path, G_FILE_TEST_IS_REGULAR));
}

gboolean
batch_report_awaits_reader (const BatchOptions *options)
{
  return is_stream (options->report) && !g_file_test (options->report, G_FILE_TEST_IS_REGULAR);
}

static BatchOutput *
open_report (const BatchOptions *options, GError **error)
{
  gboolean is_json = g_str_has_suffix (options->report, ".json");

  if (batch_path_is_open_as (options->report, STDERR_FILENO)
      || (is_stream (options->report) && may_replace (options->report)))
    return batch_output_open_stream (options->report, error);
  if (may_replace (options->report) || (is_json && options->overwrite))
    return batch_output_open (options->report, TRUE, error);
  batch_fail (error, BATCH_ERROR_USAGE,
              _ ("%s exists and is not an earlier report; nothing was done"), options->report);
  return NULL;
}

gboolean
batch_report_check (const BatchOptions *options, GError **error)
{
  if (batch_format_for_extension (batch_path_get_extension (options->report)) != NULL)
    return batch_fail (error, BATCH_ERROR_USAGE,
                       _ ("--report writes JSON, but %s is an image's name"), options->report);

  g_autoptr (BatchOutput) trial = open_report (options, error);
  return trial != NULL;
}

static char *
describe_task (const BatchTask *task)
{
  const BatchResult *result = &task->result;
  g_autoptr (JsonObject) object = json_object_new ();

  batch_json_set_path (object, "input", task->input);
  batch_json_set_path (object, "output", task->output);
  json_object_set_string_member (object, "outcome", outcome_names[result->outcome]);
  if (result->outcome == BATCH_OUTCOME_FAILED)
    batch_json_set_text (object, "error", result->error->message);

  if (result->outcome == BATCH_OUTCOME_WRITTEN)
    {
      json_object_set_string_member (object, "device", result->device_name);
      json_object_set_int_member (object, "width", result->width);
      json_object_set_int_member (object, "height", result->height);
      json_object_set_int_member (object, "frames", result->frames);
      json_object_set_double_member (object, "read_ms", result->read_ms);
      json_object_set_double_member (object, "filter_ms", result->filter_ms);
      json_object_set_double_member (object, "total_ms", result->total_ms);

      JsonArray *notes = report_json_add_array (object, "notes");
      for (BatchNote note = 0; note < BATCH_NOTE_COUNT; note++)
        if (result->notes & BATCH_NOTED (note))
          json_array_add_string_element (notes, batch_note_get_name (note));
    }
  return report_json_to_string (object, FALSE);
}

static char *
describe_run (const BatchProgress *progress)
{
  const BatchOptions *options = progress->options;
  g_autoptr (JsonObject) object = report_json_new ();
  g_autofree char *recipe = linseed_recipe_to_string (options->recipe);

  json_object_set_string_member (object, "recipe", recipe);
  json_object_set_int_member (object, "shard", options->shard);
  json_object_set_int_member (object, "shards", MAX (options->shards, 1));
  json_object_set_double_member (object, "total_ms", 1000 * batch_progress_get_seconds (progress));
  for (BatchOutcome outcome = 0; outcome < BATCH_OUTCOME_COUNT; outcome++)
    json_object_set_int_member (object, outcome_names[outcome], progress->counts[outcome]);
  json_object_set_int_member (object, "passed_over", progress->worklist->passed_over);

  JsonArray *unread = report_json_add_array (object, "unread");
  for (guint i = 0; i < progress->worklist->unread->len; i++)
    {
      const BatchUnread *picture = &g_array_index (progress->worklist->unread, BatchUnread, i);
      JsonObject *entry = report_json_add_object (unread);

      batch_json_set_path (entry, "input", picture->path);
      batch_json_set_text (entry, "kind", picture->kind);
    }
  return report_json_to_string (object, FALSE);
}

static gboolean
put (const BatchOutput *output, const char *text)
{
  return batch_write_all (batch_output_get_fd (output), text, strlen (text));
}

/* One file a line, and never all of them in memory. */
gboolean
batch_report_write (const BatchProgress *progress, GError **error)
{
  const GPtrArray *tasks = progress->worklist->tasks;
  g_autoptr (BatchOutput) output = open_report (progress->options, error);
  if (output == NULL)
    return FALSE;

  g_autofree char *run = describe_run (progress);
  *strrchr (run, '}') = ',';
  gboolean ok = put (output, run) && put (output, "\"files\":[");

  for (guint i = 0; ok && i < tasks->len; i++)
    {
      g_autofree char *file = describe_task (tasks->pdata[i]);
      ok = put (output, i > 0 ? ",\n" : "\n") && put (output, file);
    }
  if (!ok || !put (output, "\n]}\n"))
    return batch_output_fail (output, errno, error);
  return batch_output_commit (output, error);
}
