#include "convert/stream.h"

#include "convert/text-grid.h"

enum
{
  /* Printing is fast enough to gain from finding its rows still in the cache. */
  GRID_BAND = 128,
  /* To overlap takes two more bands, which the memory budget does not count. */
  MAX_SPARE_BAND_BYTES = 16 << 20,
};

static double
milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static gboolean
decode (BatchStream *stream, VipsRect rect, guint8 *pixels, gsize stride, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  gboolean ok = batch_reader_copy (stream->reader, stream->input, rect, pixels, stride, error);

  stream->read_ms += milliseconds_since (start);
  return ok;
}

static gboolean
decode_band (void *data, int y, int rows, guint8 *pixels, GError **error)
{
  BatchStream *stream = data;

  return decode (stream, (VipsRect){ 0, y, stream->input->Xsize, rows }, pixels,
                 VIPS_IMAGE_SIZEOF_LINE (stream->input), error);
}

static gboolean
copy_decoded (BatchStream *stream, VipsRect rect, guint8 *pixels, gsize stride, GError **error)
{
  gsize pixel_size = VIPS_IMAGE_SIZEOF_PEL (stream->input);

  for (int i = 0; i < rect.height; i++)
    {
      const guint8 *row = batch_bands_get_row (stream->decoded, rect.top + i, error);

      if (row == NULL)
        return FALSE;
      memcpy (pixels + i * stride, row + rect.left * pixel_size, rect.width * pixel_size);
    }
  return TRUE;
}

static gboolean
read_rows (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
           GError **error)
{
  BatchStream *stream = data;
  VipsRect rect = { x, y, width, height };
  gint64 start = g_get_monotonic_time ();

  g_atomic_int_set (&stream->progress->filtering, 0);
  gboolean ok = stream->decoded != NULL ? copy_decoded (stream, rect, pixels, stride, error)
                                        : decode (stream, rect, pixels, stride, error);
  g_atomic_int_set (&stream->progress->filtering, 1);
  stream->waited_ms += milliseconds_since (start);
  return ok;
}

static gboolean
render_band (void *data, int y, int rows, guint8 *pixels, GError **error)
{
  BatchStream *stream = data;
  const VipsImage *input = stream->input;
  BatchFileProgress *progress = stream->progress;
  gint64 start = g_get_monotonic_time ();

  stream->waited_ms = 0;
  g_atomic_int_set (&progress->filtering, 1);
  gboolean ok = linseed_job_render (stream->job, 0, y, input->Xsize, rows, pixels,
                                    VIPS_IMAGE_SIZEOF_LINE (input), error);
  g_atomic_int_set (&progress->filtering, 0);
  if (!ok)
    return FALSE;

  stream->filter_ms += milliseconds_since (start) - stream->waited_ms;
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
  const guint8 *filtered = batch_bands_get_row (stream->filtered, y, error);

  if (filtered != NULL)
    memcpy (row, filtered, VIPS_IMAGE_SIZEOF_LINE (stream->input));
  return filtered != NULL;
}

static gboolean
make_bands (BatchStream *stream, GError **error)
{
  gsize row_size = VIPS_IMAGE_SIZEOF_LINE (stream->input);
  int height = stream->input->Ysize, rows = linseed_job_get_band_height (stream->job);

  if (batch_format_is_text_grid (stream->format))
    rows = MIN (rows, GRID_BAND);

  gboolean overlaps = stream->overlaps && rows < height && rows * row_size <= MAX_SPARE_BAND_BYTES;

  if (overlaps
      && (stream->decoded =
              batch_bands_new (row_size, height, (rows + 1) / 2, TRUE, decode_band, stream, error))
             == NULL)
    return FALSE;
  stream->filtered = batch_bands_new (row_size, height, rows, overlaps, render_band, stream, error);
  return stream->filtered != NULL;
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
  return stream->job != NULL && make_bands (stream, error);
}

/* Turning needs the whole page at once, so the tag is kept wherever viewers obey it. */
static gboolean
start_page (BatchStream *stream, GError **error)
{
  BatchReader *reader = stream->reader;
  gboolean keeps_tag = !stream->finish.strip && stream->format->holds & BATCH_HOLDS_ORIENTATION;
  gint64 start = g_get_monotonic_time ();

  if (!batch_grid_suit_page (reader, stream->recipe, stream->format, error)
      || (!keeps_tag && !batch_reader_make_upright (reader, error)))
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
  g_clear_pointer (&stream->filtered, batch_bands_free);
  g_clear_pointer (&stream->decoded, batch_bands_free);
  if (stream->job != NULL)
    {
      stream->device = linseed_job_get_device (stream->job);
      stream->notes |= linseed_job_has_clipped (stream->job) ? BATCH_NOTED (BATCH_NOTE_CLIPPED) : 0;
    }
  g_clear_pointer (&stream->job, linseed_job_free);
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
