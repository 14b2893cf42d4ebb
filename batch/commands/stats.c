/* linseed stats */
#include "commands/commands.h"
#include "convert/reader.h"
#include "io/input.h"
#include "report/statistics.h"
#include "run/engines.h"
#include "run/worklist.h"

#include <stdio.h>

/* The notes on reading that make the figures those of other samples than the file's. */
#define TELLING_NOTES                                                                              \
  (BATCH_NOTED (BATCH_NOTE_CHANNELS) | BATCH_NOTED (BATCH_NOTE_CMYK)                               \
   | BATCH_NOTED (BATCH_NOTE_CMYK_ASSUMED) | BATCH_NOTED (BATCH_NOTE_SRGB)                         \
   | BATCH_NOTED (BATCH_NOTE_PRECISION))

static gboolean
read_rows (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
           GError **error)
{
  const BatchReader *reader = data;

  return batch_reader_copy (reader, reader->image, (VipsRect){ x, y, width, height }, pixels,
                            stride, error);
}

/* Fills in the task's result. All frames count together. */
static Statistics
measure (BatchTask *task, LinseedEngine *engine)
{
  BatchResult *result = &task->result;
  GError **error = &result->error;

  vips_error_clear ();

  g_auto (BatchFd) fd =
      task->spool >= 0 ? dup (task->spool) : batch_input_open (task->input, error);
  g_autoptr (BatchReader) reader =
      *error == NULL ? batch_reader_open (fd, task->input, error) : NULL;
  if (reader == NULL)
    return (Statistics){ 0 };

  g_autoptr (LinseedImage) image = linseed_image_new_from_reader (
      reader->width, reader->height * reader->frames, reader->image->Bands, reader->sample,
      reader->light, read_rows, reader, error);

  result->width = reader->width;
  result->height = reader->height;
  result->frames = reader->frames;
  result->notes = reader->notes & TELLING_NOTES;
  return (Statistics){
    image != NULL ? linseed_stats_measure (engine, image, NULL, NULL, NULL, error) : NULL,
    reader->sample,
    reader->light,
  };
}

static void
print_file (const BatchTask *task, const Statistics *statistics)
{
  g_autofree char *description = statistics_describe (statistics);
  g_autoptr (Table) table = statistics_to_table (statistics);
  g_auto (GStrv) lines = table_to_lines (table);

  batch_print ("%s: %s", task->input, description);
  for (char **line = lines; *line != NULL; line++)
    batch_print ("%s", *line);
  fflush (stdout);
}

static void
add_file (JsonArray *files, const BatchTask *task, const Statistics *statistics)
{
  JsonObject *file = report_json_add_object (files);
  const BatchResult *result = &task->result;

  batch_json_set_path (file, "input", task->input);
  if (result->error != NULL)
    {
      batch_json_set_text (file, "error", result->error->message);
      return;
    }
  json_object_set_int_member (file, "width", result->width);
  json_object_set_int_member (file, "height", result->height);
  json_object_set_int_member (file, "frames", result->frames);
  statistics_to_json (statistics, file);
}

static void
say_trouble (const BatchTask *task)
{
  if (task->result.error != NULL)
    batch_say ("%s: %s", task->input, task->result.error->message);
  for (BatchNote note = 0; note < BATCH_NOTE_COUNT && task->result.error == NULL; note++)
    if (task->result.notes & BATCH_NOTED (note))
      batch_say (_ ("%s: note: %s"), task->input, batch_note_get_text (note));
}

static void
say_left_out (const BatchWorklist *worklist)
{
  if (worklist->passed_over > 0)
    batch_say (ngettext ("%u file passed over as not an image",
                         "%u files passed over as not images", worklist->passed_over),
               worklist->passed_over);
  if (worklist->folders_unread > 0)
    batch_say (ngettext ("%u subfolder left out (see --recursive)",
                         "%u subfolders left out (see --recursive)", worklist->folders_unread),
               worklist->folders_unread);
}

BatchExit
batch_stats (const BatchOptions *options)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (BatchWorklist) worklist = batch_worklist_new (options, &error);
  g_autoptr (GArray) engines =
      worklist != NULL ? batch_engines_open (options, BATCH_ENGINES_AUTO, &error) : NULL;

  if (engines == NULL || !batch_libvips_start (&error))
    return batch_complain (error);

  g_autoptr (JsonObject) json = report_json_new ();
  JsonArray *files = report_json_add_array (json, "files");
  guint measured = 0;

  for (guint i = 0; i < worklist->tasks->len; i++)
    {
      BatchTask *task = worklist->tasks->pdata[i];
      g_auto (Statistics) statistics = { 0 };

      if (task->result.error == NULL)
        statistics = measure (task, g_array_index (engines, BatchEngine, i % engines->len).engine);
      say_trouble (task);
      if (options->json)
        add_file (files, task, &statistics);
      else if (statistics.stats != NULL)
        {
          if (measured > 0)
            batch_print ("%s", "");
          print_file (task, &statistics);
        }
      measured += statistics.stats != NULL;
    }

  say_left_out (worklist);
  if (options->json)
    batch_json_print (json);
  return measured == worklist->tasks->len ? BATCH_EXIT_DONE : BATCH_EXIT_FAILED;
}
