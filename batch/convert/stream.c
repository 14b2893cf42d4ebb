#include "convert/stream.h"

#include <errno.h>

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
  gboolean ok = batch_reader_copy (stream->reader, stream->frame, (VipsRect){ x, y, width, height },
                                   pixels, stride, error);

  stream->read_ms += milliseconds_since (start);
  return ok;
}

static gboolean
start_next_frame (BatchStream *stream, GError **error)
{
  const BatchReader *reader = stream->reader;
  g_auto (BatchChain) chain = batch_chain_start (reader->image);

  stream->frame_index++;
  stream->band_top = stream->band_end = 0;
  g_clear_pointer (&stream->job, linseed_job_free);
  g_clear_pointer (&stream->band, g_free);

  BATCH_APPLY (&chain, vips_crop, 0, stream->frame_index * reader->height, reader->width,
               reader->height);
  if (stream->turn)
    BATCH_APPLY (&chain, vips_autorot);
  if (!batch_chain_check (&chain, error))
    return FALSE;
  g_set_object (&stream->frame, chain.image);

  g_autoptr (LinseedImage) image =
      linseed_image_new_from_reader (stream->width, stream->height, chain.image->Bands,
                                     reader->sample, reader->light, read_rows, stream, error);
  stream->job =
      image != NULL ? linseed_job_new (stream->engine, stream->recipe, image, error) : NULL;
  if (stream->job == NULL)
    return FALSE;

  stream->band_height = linseed_job_get_band_height (stream->job);
  stream->band = g_try_malloc_n (stream->band_height, VIPS_IMAGE_SIZEOF_LINE (chain.image));
  return stream->band != NULL || batch_fail_errno (error, ENOMEM, NULL);
}

static void
move_gauge (const BatchStream *stream)
{
  gint64 rows = (gint64) stream->frame_index * stream->height + stream->band_end;

  g_atomic_int_set (&stream->gauge->permille, (int) (rows * 1000 / stream->image->Ysize));
  g_atomic_int_set (&stream->gauge->kilopixels, (int) (rows * stream->width / 1000));
}

static gboolean
render_next_band (BatchStream *stream, GError **error)
{
  if (stream->band_end == stream->height && !start_next_frame (stream, error))
    return FALSE;

  gint64 start = g_get_monotonic_time ();
  double read_before = stream->read_ms;
  int rows = MIN (stream->band_height, stream->height - stream->band_end);

  if (!linseed_job_render (stream->job, 0, stream->band_end, stream->width, rows, stream->band,
                           VIPS_IMAGE_SIZEOF_LINE (stream->image), error))
    return FALSE;

  stream->filter_ms += milliseconds_since (start) - (stream->read_ms - read_before);
  stream->device = linseed_job_get_device (stream->job);
  stream->clipped |= linseed_job_has_clipped (stream->job);
  stream->band_top = stream->band_end;
  stream->band_end += rows;
  move_gauge (stream);
  return TRUE;
}

static int
generate (VipsRegion *region, void *sequence, void *data, void *unused, gboolean *stop)
{
  BatchStream *stream = data;
  gsize row_size = VIPS_IMAGE_SIZEOF_LINE (region->im);

  for (int y = region->valid.top; y < VIPS_RECT_BOTTOM (&region->valid); y++)
    {
      while (y >= stream->frame_index * stream->height + stream->band_end)
        if (stream->error != NULL || !render_next_band (stream, &stream->error))
          return -1;

      int row = y - stream->frame_index * stream->height - stream->band_top;
      g_return_val_if_fail (row >= 0, -1);
      memcpy (VIPS_REGION_ADDR (region, 0, y), stream->band + row * row_size, row_size);
    }
  return 0;
}

BatchStream *
batch_stream_new (BatchReader *reader, LinseedEngine *engine, const LinseedRecipe *recipe,
                  gboolean upright, BatchGauge *gauge, GError **error)
{
  gboolean turn = upright && reader->orientation != 1;
  gboolean swap = turn && vips_image_get_orientation_swap (reader->image);
  gint64 start = g_get_monotonic_time ();

  if (turn && !batch_reader_hold (reader, error))
    return NULL;

  g_autoptr (BatchStream) stream = g_new (BatchStream, 1);
  *stream = (BatchStream){
    .read_ms = milliseconds_since (start),
    .reader = reader,
    .engine = engine,
    .recipe = linseed_recipe_copy (recipe),
    .gauge = gauge,
    .turn = turn,
    .width = swap ? reader->height : reader->width,
    .height = swap ? reader->width : reader->height,
    .frame_index = -1,
  };
  if (!turn)
    linseed_recipe_orient (stream->recipe, reader->orientation);
  if (!start_next_frame (stream, error))
    return NULL;

  /* The frame has the metadata that suits its pixels: turning removes the orientation. */
  stream->image = batch_image_generate (stream->frame, stream->width,
                                        stream->height * reader->frames, generate, stream);
  if (stream->image == NULL)
    {
      batch_libvips_fail (error, _ ("cannot convert the pixels"));
      return NULL;
    }
  return g_steal_pointer (&stream);
}

void
batch_stream_free (BatchStream *stream)
{
  g_clear_object (&stream->image);
  g_clear_pointer (&stream->job, linseed_job_free);
  g_clear_object (&stream->frame);
  g_clear_error (&stream->error);
  linseed_recipe_free (stream->recipe);
  g_free (stream->band);
  g_free (stream);
}
