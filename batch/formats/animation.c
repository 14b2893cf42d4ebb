#include "formats/animation.h"

static void
take_timing (BatchSource *source, VipsImage *image, int skipped)
{
  int *delays, count;

  source->loop = batch_image_get_int (image, "loop", 0);
  if (source->pages == 1 || vips_image_get_typeof (image, "delay") == 0
      || vips_image_get_array_int (image, "delay", &delays, &count) != 0 || count < skipped)
    return;
  source->delays = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (int)), delays + skipped,
                                        count - skipped);
}

gboolean
batch_animation_load (BatchSource *source, const char *loader, GBytes *file, int skipped,
                      GError **error)
{
  BatchBytes bytes = batch_bytes_of (file);
  g_auto (BatchChain) chain = { 0 };

  VipsSource *memory = vips_source_new_from_memory (bytes.data, bytes.size);
  g_object_set_data_full (G_OBJECT (memory), "file", g_bytes_ref (file),
                          (GDestroyNotify) g_bytes_unref);
  chain.failed = vips_call (loader, memory, &chain.image, "access", VIPS_ACCESS_SEQUENTIAL,
                            "fail_on", VIPS_FAIL_ON_WARNING, "n", -1, NULL)
                 != 0;
  g_object_unref (memory);
  if (chain.failed)
    {
      g_autofree char *what = g_strdup_printf (
          _ ("this %s file is damaged, ends early or is of a kind that cannot be read"),
          source->format->name);
      return batch_libvips_fail (error, what);
    }

  int width = chain.image->Xsize, height = vips_image_get_page_height (chain.image);
  source->pages = chain.image->Ysize / height - skipped;
  if (!(source->pages > 0 || batch_fail_truncated (error))
      || !batch_check_size (width, height, source->pages, error))
    return FALSE;
  take_timing (source, chain.image, skipped);
  BATCH_APPLY (&chain, vips_crop, 0, skipped * height, width, source->pages * height);
  source->state = g_object_ref (chain.image);
  source->free_state = g_object_unref;
  return batch_chain_check (&chain, error);
}

gboolean
batch_animation_get_frame (BatchSource *source, int index, BatchPage *page, GError **error)
{
  g_auto (BatchChain) chain = batch_chain_start (source->state);
  int height = chain.image->Ysize / source->pages;

  BATCH_APPLY (&chain, vips_crop, 0, index * height, chain.image->Xsize, height);
  page->image = g_object_ref (chain.image);
  page->colors = chain.image->Bands >= 3 ? 3 : 1;
  return batch_chain_check (&chain, error);
}

/* Pages may differ in whether they have alpha, so all get it. */
static gboolean
stack_row (void *data, int y, guint8 *row, GError **error)
{
  BatchSink *sink = data;
  int line = y % sink->page->image->Ysize;

  if (line == 0 && y > 0 && !sink->advance (sink->data, error))
    return FALSE;
  if (line == 0)
    {
      BatchChain chain = { .image = sink->page->image };

      batch_chain_add_alpha (&chain);
      sink->page->image = chain.image;
      if (!batch_chain_check (&chain, error))
        return FALSE;
    }
  return batch_image_copy (sink->page->image, (VipsRect){ 0, line, sink->page->image->Xsize, 1 },
                           row, 0);
}

VipsImage *
batch_animation_stack (BatchSink *sink, GError **error)
{
  const VipsImage *first = sink->page->image;
  const GArray *delays = sink->source->delays;
  int height = first->Ysize;

  if (sink->pages == 1)
    return g_object_ref (sink->page->image);

  BatchShape shape = { first->Xsize, height * sink->pages, 4, VIPS_FORMAT_UCHAR };
  g_auto (BatchChain) chain = { batch_image_from_rows (shape, stack_row, sink, NULL, error) };
  if (chain.image == NULL)
    return NULL;

  batch_chain_label (&chain);
  vips_image_set_int (chain.image, VIPS_META_PAGE_HEIGHT, height);
  if (delays != NULL)
    {
      vips_image_set_array_int (chain.image, "delay", (const int *) delays->data,
                                (int) delays->len);
      vips_image_set_int (chain.image, "loop", sink->source->loop);
    }
  return chain.failed ? NULL : g_steal_pointer (&chain.image);
}
