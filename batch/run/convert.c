#include "run/convert.h"

#include "convert/text-grid.h"
#include "convert/writer.h"
#include "io/input.h"

static gboolean
convert (const BatchTask *task, const BatchOptions *options, LinseedEngine *engine,
         BatchGauge *gauge, BatchResult *result, GError **error)
{
  g_auto (BatchFd) fd =
      task->spool >= 0 ? dup (task->spool) : batch_input_open (task->input, error);
  g_autoptr (BatchReader) reader =
      *error == NULL ? batch_reader_open (fd, task->input, error) : NULL;
  if (reader == NULL || !batch_writer_check (reader, task->format, error)
      || !batch_grid_suit_reader (reader, task->format, error))
    return FALSE;

  g_autoptr (LinseedRecipe) recipe =
      batch_grid_suit_recipe (options->recipe, reader->format, task->format);
  /* Turning needs the whole picture at once, so the tag is kept wherever viewers obey it. */
  gboolean upright = options->strip || !(task->format->holds & BATCH_HOLDS_ORIENTATION);
  g_autoptr (BatchStream) stream = batch_stream_new (reader, engine, recipe, upright, gauge, error);
  g_autoptr (BatchOutput) output =
      stream != NULL ? batch_output_open (task->output, options->overwrite, error) : NULL;
  BatchNotes notes = reader->notes & ~(options->strip ? BATCH_NOTED (BATCH_NOTE_METADATA) : 0);

  if (output == NULL || !batch_writer_write (stream, task->format, options, output, &notes, error)
      || !batch_output_commit (output, error))
    return FALSE;

  *result = (BatchResult){
    .notes = notes | (stream->clipped ? BATCH_NOTED (BATCH_NOTE_CLIPPED) : 0),
    .device = stream->device,
    .width = stream->width,
    .height = stream->height,
    .frames = reader->frames,
    .read_ms = stream->read_ms,
    .filter_ms = stream->filter_ms,
  };
  return TRUE;
}

BatchResult
batch_convert (const BatchTask *task, const BatchOptions *options, LinseedEngine *engine,
               BatchGauge *gauge)
{
  BatchResult result = { 0 };
  GError *error = NULL;
  gint64 start = g_get_monotonic_time ();

  vips_error_clear ();
  gboolean written = convert (task, options, engine, gauge, &result, &error);

  result.outcome = written ? BATCH_OUTCOME_WRITTEN : BATCH_OUTCOME_FAILED;
  result.error = error;
  result.total_ms = (double) (g_get_monotonic_time () - start) / 1000;
  return result;
}
