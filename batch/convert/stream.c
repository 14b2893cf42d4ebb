#include "convert/stream.h"

#include "convert/text-grid.h"

#include <errno.h>

enum
{
  /* Printing is fast enough to gain from finding its rows still in the cache. */
  GRID_BAND = 128,
};

static double
milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static gboolean
read_rows (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
           GError **error)
{
  BatchStream *stream = data;
  gint64 start = g_get_monotonic_time ();

  g_atomic_int_set (&stream->progress->filtering, 0);
  gboolean ok = batch_reader_copy (stream->reader, stream->input, (VipsRect){ x, y, width, height },
                                   pixels, stride, error);
  g_atomic_int_set (&stream->progress->filtering, 1);
  stream->read_ms += milliseconds_since (start);
  return ok;
}

static gboolean
render_next_band (BatchStream *stream, GError **error)
{
  const VipsImage *input = stream->input;
  BatchFileProgress *progress = stream->progress;
  gint64 start = g_get_monotonic_time ();
  double read_before = stream->read_ms;
  int rows = MIN (stream->band_height, input->Ysize - stream->band_end);

  g_atomic_int_set (&progress->filtering, 1);
  gboolean ok = linseed_job_render (stream->job, 0, stream->band_end, input->Xsize, rows,
                                    stream->band, VIPS_IMAGE_SIZEOF_LINE (input), error);
  g_atomic_int_set (&progress->filtering, 0);
  if (!ok)
    return FALSE;

  stream->filter_ms += milliseconds_since (start) - (stream->read_ms - read_before);
  stream->device = linseed_job_get_device (stream->job);
  stream->notes |= linseed_job_has_clipped (stream->job) ? BATCH_NOTED (BATCH_NOTE_CLIPPED) : 0;
  stream->band_top = stream->band_end;
  stream->band_end += rows;
  stream->pixels_done += (gint64) rows * input->Xsize;
  g_atomic_int_set (&progress->permille,
                    (int) (stream->pixels_done * 1000 / stream->reader->pixels));
  g_atomic_int_set (&progress->kilopixels, (int) (stream->pixels_done / 1000));
  return TRUE;
}

static gboolean
make_row (void *data, int y, guint8 *row, GError **error)
{
  BatchStream *stream = data;
  gsize row_size = VIPS_IMAGE_SIZEOF_LINE (stream->input);

  if (y == stream->band_end && !render_next_band (stream, error))
    return FALSE;
  memcpy (row, stream->band + (y - stream->band_top) * row_size, row_size);
  return TRUE;
}

/* The recipe and the focus map speak of the picture as it is seen, so they are turned instead of
 * pixels that stay as they are stored. */
static gboolean
start_job (BatchStream *stream, GError **error)
{
  const BatchReader *reader = stream->reader;
  const VipsImage *input = stream->input;
  int orientation = reader->page.metadata.orientation;
  g_autoptr (LinseedRecipe) recipe =
      batch_grid_suit_recipe (stream->recipe, reader->source.format, stream->format);
  g_autoptr (LinseedImage) image = linseed_image_new_from_reader (
      input->Xsize, input->Ysize, input->Bands, batch_reader_get_sample (reader), reader->light,
      read_rows, stream, error);
  LinseedImage *map = NULL;

  if (image == NULL
      || (stream->focus_map != NULL
          && (map = batch_focus_map_get (stream->focus_map, orientation, error)) == NULL))
    return FALSE;
  linseed_image_set_focus (image, map);
  batch_curve_apply (&reader->curve, image);
  linseed_recipe_orient (recipe, orientation);
  stream->job = linseed_job_new (stream->engine, recipe, image, error);
  if (stream->job == NULL)
    return FALSE;

  stream->band_top = stream->band_end = 0;
  stream->band_height = linseed_job_get_band_height (stream->job);
  if (batch_format_is_text_grid (stream->format))
    stream->band_height = MIN (stream->band_height, GRID_BAND);
  stream->band = g_try_malloc_n (stream->band_height, VIPS_IMAGE_SIZEOF_LINE (input));
  return stream->band != NULL || batch_fail_errno (error, ENOMEM, NULL);
}

/* Turning needs the whole page at once, so the tag is kept wherever viewers obey it. */
static gboolean
start_page (BatchStream *stream, GError **error)
{
  BatchReader *reader = stream->reader;
  gboolean keeps_tag = !stream->finish.strip && stream->format->holds & BATCH_HOLDS_ORIENTATION;
  gint64 start = g_get_monotonic_time ();

  if (!batch_grid_suit_page (reader, stream->recipe, stream->format, error)
      || (!keeps_tag && !batch_reader_turn (reader, error)))
    return FALSE;
  stream->read_ms += milliseconds_since (start);

  const VipsImage *input = stream->input = g_object_ref (reader->page.image);
  if (!start_job (stream, error))
    return FALSE;

  BatchShape shape = { input->Xsize, input->Ysize, input->Bands, input->BandFmt };
  g_auto (BatchChain)
      chain = { batch_image_from_rows (shape, make_row, stream, NULL, &stream->failure) };
  if (chain.image == NULL)
    return batch_libvips_fail (error, _ ("cannot convert the pixels"));
  batch_chain_label (&chain);
  return batch_reader_take (reader, &chain, error)
         && batch_adapt_page (reader, stream->format, stream->finish, &stream->notes, error);
}

static void
end_page (BatchStream *stream)
{
  g_clear_object (&stream->reader->page.image);
  g_clear_pointer (&stream->job, linseed_job_free);
  g_clear_pointer (&stream->band, g_free);
  g_clear_object (&stream->input);
}

static gboolean
advance (void *data, GError **error)
{
  BatchStream *stream = data;
  const VipsImage *image;

  end_page (stream);
  if (!batch_reader_open_page (stream->reader, stream->reader->index + 1, error)
      || !start_page (stream, error))
    return FALSE;

  /* Pages of one size may still be turned in different ways. */
  image = stream->input;
  return !(stream->format->holds & BATCH_HOLDS_ANIMATION)
         || (image->Xsize == stream->width && image->Ysize == stream->height)
         || batch_adapt_refuse_sizes (stream->reader, stream->format, error);
}

static gboolean
write_pages (BatchStream *stream, BatchSink *sink, GError **error)
{
  BatchReader *reader = stream->reader;

  if (!batch_adapt_pages (reader, stream->format, error))
    return FALSE;
  g_atomic_int_set (&stream->progress->total_kilopixels, (int) (reader->work / 1000));
  if (!start_page (stream, error))
    return FALSE;

  stream->width = stream->input->Xsize;
  stream->height = stream->input->Ysize;
  sink->notes = &stream->notes;
  sink->source = &reader->source;
  sink->pages = reader->pages;
  sink->bytes = reader->bytes;
  sink->page = &reader->page;
  sink->advance = advance;
  sink->data = stream;
  return stream->format->write (sink, error);
}

gboolean
batch_stream_write (BatchStream *stream, BatchSink *sink, GError **error)
{
  g_autoptr (GError) failure = NULL;

  stream->format = sink->format;
  gboolean ok = write_pages (stream, sink, &failure);
  end_page (stream);
  stream->notes |= stream->reader->source.notes;
  if (stream->finish.strip)
    stream->notes &= ~BATCH_NOTED (BATCH_NOTE_METADATA);

  /* The cause nearest to the input led to the others. */
  if (stream->failure != NULL)
    g_propagate_error (error, g_steal_pointer (&stream->failure));
  else if (sink->write_error != 0)
    return FALSE;
  else if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (ok)
    return TRUE;
  else
    {
      g_autofree char *what =
          g_strdup_printf (_ ("libvips cannot write it as %s"), sink->format->name);
      batch_libvips_fail (error, what);
    }
  return FALSE;
}
