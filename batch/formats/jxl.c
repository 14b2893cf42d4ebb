/* JPEG XL: the pixels through libvips, and the boxes around them through libjxl. */
#include "formats/frames.h"

#include <jxl/decode.h>

/* The signature and the file type, with which a container opens. */
#define OPENING                                                                                    \
  "\0\0\0\x0cJXL \r\n\x87\n\0\0\0\x14"                                                             \
  "ftypjxl \0\0\0\0jxl "
#define CODESTREAM "\xff\x0a"

enum
{
  BOX_HEADER = 8,
  MAX_BOX_BYTES = 16 << 20,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (JxlDecoder, JxlDecoderDestroy)

static gboolean
probe_jxl (const BatchBytes *head)
{
  return batch_bytes_have (head, 0, CODESTREAM) || batch_bytes_have (head, 4, "JXL \r\n\x87\n");
}

/* Reads the box that the decoder is at, and returns the event after it. */
static JxlDecoderStatus
take_box (JxlDecoder *decoder, BatchSource *source, BatchMetadata *metadata)
{
  char type[5] = "";

  JxlDecoderGetBoxType (decoder, type, JXL_TRUE);
  /* A JPEG in another coat. */
  if (g_str_equal (type, "jbrd"))
    source->is_lossless = FALSE;
  if (g_str_equal (type, "jhgm"))
    source->notes |= BATCH_NOTED (BATCH_NOTE_EXTRA_IMAGES);
  if (!g_str_equal (type, "Exif") && !g_str_equal (type, "xml "))
    return JxlDecoderProcessInput (decoder);

  g_autofree guint8 *content = g_malloc (MAX_BOX_BYTES);
  JxlDecoderSetBoxBuffer (decoder, content, MAX_BOX_BYTES);

  JxlDecoderStatus status = JxlDecoderProcessInput (decoder);
  BatchBytes block = { content, MAX_BOX_BYTES - JxlDecoderReleaseBoxBuffer (decoder) };

  if (status == JXL_DEC_BOX_NEED_MORE_OUTPUT)
    source->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
  else if (g_str_equal (type, "Exif"))
    batch_metadata_offer_exif (metadata, block, &source->notes);
  else
    batch_metadata_offer_xmp (metadata, block, &source->notes);
  return status;
}

/* If the file is damaged, libvips will say so. */
static JxlBasicInfo
read_boxes (BatchSource *source, BatchMetadata *metadata)
{
  g_autoptr (JxlDecoder) decoder = JxlDecoderCreate (NULL);
  BatchBytes bytes = batch_bytes_of (source->file);
  JxlBasicInfo info = { 0 };

  JxlDecoderSubscribeEvents (decoder, JXL_DEC_BASIC_INFO | JXL_DEC_BOX);
  JxlDecoderSetKeepOrientation (decoder, JXL_TRUE);
  JxlDecoderSetDecompressBoxes (decoder, JXL_TRUE);
  JxlDecoderSetInput (decoder, bytes.data, bytes.size);
  JxlDecoderCloseInput (decoder);
  source->is_lossless = TRUE;

  JxlDecoderStatus status = JxlDecoderProcessInput (decoder);
  while (status == JXL_DEC_BOX || status == JXL_DEC_BASIC_INFO)
    {
      if (status == JXL_DEC_BASIC_INFO)
        JxlDecoderGetBasicInfo (decoder, &info);
      status = status == JXL_DEC_BOX ? take_box (decoder, source, metadata)
                                     : JxlDecoderProcessInput (decoder);
    }
  source->is_lossless &= info.uses_original_profile;
  return info;
}

static gboolean
read_jxl (BatchSource *source, int index, BatchPage *page, GError **error)
{
  JxlBasicInfo info = read_boxes (source, &page->metadata);

  if (info.have_animation)
    return batch_fail (error, BATCH_ERROR_FAILED,
                       _ ("this is an animated JPEG XL file, whose frames cannot be read; convert "
                          "it to WebP or GIF first"));
  if (!batch_frames_load (source, "jxlload_source", source->file, FALSE, 0, error)
      || !batch_frames_get (source, index, page, error))
    return FALSE;

  g_autoptr (GBytes) profile = batch_image_get_profile (page->image);
  batch_color_offer_profile (&page->color, page->colors, profile);
  page->is_premultiplied = info.alpha_premultiplied;
  if (info.num_extra_channels > (info.alpha_bits > 0))
    source->notes |= BATCH_NOTED (BATCH_NOTE_CHANNELS);
  /* The decoder has turned the pixels, and EXIF has no say. */
  batch_metadata_turn (&page->metadata, (int) info.orientation, &source->notes);
  return TRUE;
}

static gboolean
write_box (BatchSink *sink, const char *type, gsize zeros, BatchBytes content)
{
  guint8 header[BOX_HEADER + 4] = { 0 };
  guint64 size = BOX_HEADER + zeros + content.size;

  /* A size of 0 means the rest of the file. */
  batch_bytes_put (header, size <= G_MAXUINT32 ? size : 0, 4, FALSE);
  memcpy (header + 4, type, 4);
  return content.size == 0
         || (batch_sink_write (sink, header, BOX_HEADER + zeros)
             && batch_sink_write (sink, content.data, content.size));
}

/* libvips gives a bare codestream, or a container if the picture needs one. */
static gboolean
write_container (BatchSink *sink, BatchBytes coded, GBytes *exif, GBytes *xmp)
{
  gboolean is_bare = batch_bytes_have (&coded, 0, CODESTREAM);
  gsize start = 0;

  while (!is_bare && !batch_bytes_have (&coded, start + 4, "jxlc")
         && !batch_bytes_have (&coded, start + 4, "jxlp")
         && batch_bytes_get (&coded, start, 4) >= BOX_HEADER
         && batch_bytes_cover (&coded, start, batch_bytes_get (&coded, start, 4)))
    start += batch_bytes_get (&coded, start, 4);

  return (is_bare ? batch_sink_write (sink, OPENING, sizeof OPENING - 1)
                  : batch_sink_write (sink, coded.data, start))
         && write_box (sink, "Exif", 4, batch_bytes_of (exif))
         && write_box (sink, "xml ", 0, batch_bytes_of (xmp))
         && (is_bare ? write_box (sink, "jxlc", 0, coded)
                     : batch_sink_write (sink, coded.data + start, coded.size - start));
}

static gboolean
write_jxl (BatchSink *sink, GError **error)
{
  g_autoptr (GBytes) exif = batch_sink_make_exif (sink, G_MAXINT);
  g_auto (BatchChain) chain = batch_chain_start (sink->page->image);
  const BatchColor *color = &sink->page->color;
  g_autofree void *data = NULL;
  size_t size;

  batch_chain_set_profile (&chain, color->profile);
#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 15
  const char *without_metadata = "strip";
  int value = color->profile == NULL;
#else
  const char *without_metadata = "keep";
  int value = VIPS_FOREIGN_KEEP_ICC;
#endif
  return !chain.failed
         && vips_jxlsave_buffer (chain.image, &data, &size, "Q", sink->quality, "lossless",
                                 sink->is_lossless, "effort", 5, without_metadata, value, NULL)
                == 0
         && write_container (sink, (BatchBytes){ data, size }, exif, sink->page->metadata.xmp);
}

const BatchFormat batch_jxl = {
  .name = "JPEG XL",
  .extensions = { "jxl" },
  .probe = probe_jxl,
  .read = read_jxl,
  .write = write_jxl,
  .bits = 16,
  .max_side = BATCH_MAX_SIDE,
  .holds = BATCH_HOLDS_GRAY | BATCH_HOLDS_COLOR | BATCH_HOLDS_ALPHA | BATCH_HOLDS_PROFILE
           | BATCH_HOLDS_EXIF,
  .quality = 90,
};
