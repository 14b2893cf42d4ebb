#include "convert/writer.h"

#include "convert/adapt.h"
#include "formats/png.h"
#include "io/file.h"
#include "metadata/metadata.h"
#include "metadata/tiff-tags.h"
#include "text-grid/printer.h"

#include <errno.h>
#include <libheif/heif.h>

enum
{
  JPEG_SIGNATURE_BYTES = 2,
  PNG_HEADER_BYTES = 33,
  AFTER_FIRST_JPEG_SEGMENT = -1,
  /* Printing is fast enough to gain from finding its rows still in the cache. */
  GRID_BAND = 128,
  /* Compression can also grow a file, which must stay under 4 GiB. */
  MAX_PLAIN_TIFF_MEGABYTES = 2500,
};

typedef struct
{
  const BatchReader *reader;
  const BatchFormat *format;
  const BatchOptions *options;
  BatchNotes *notes;
  int fd;
  int write_error; /* an errno; not every saver passes on the failure of its last write */
  /* What libvips cannot be made to write goes in after this many of its bytes. */
  GBytes *insert;
  gint64 bytes_before_insert;
  BatchPngSieve sieve;
} Writer;

static gboolean
check_encoder (const BatchFormat *format, GError **error)
{
  gboolean is_avif = format->id == BATCH_AVIF;

  if ((!is_avif && format->id != BATCH_HEIC)
      || heif_have_encoder_for_format (is_avif ? heif_compression_AV1 : heif_compression_HEVC))
    return TRUE;
  return batch_fail (error, BATCH_ERROR_FAILED,
                     /* TRANSLATORS: a file format, and a package's name. */
                     _ ("libheif has no encoder for %s; install one, such as Debian's %s, or "
                        "choose another format"),
                     format->name, is_avif ? "libheif-plugin-aomenc" : "libheif-plugin-x265");
}

gboolean
batch_writer_check (const BatchReader *reader, const BatchFormat *format, GError **error)
{
  /* HEIF holds a collection of pictures, but no animation. */
  gboolean holds_frames = (format->holds & BATCH_HOLDS_FRAMES) != 0
                          || g_strcmp0 (format->loader, reader->format->loader) == 0;

  if (reader->frames > 1 && !holds_frames)
    return batch_fail (error, BATCH_ERROR_FAILED,
                       /* TRANSLATORS: %s is a file format, here and below. */
                       _ ("it has %d frames or pages, and %s holds one; write WebP, GIF or TIFF"),
                       reader->frames, format->name);
  if (MAX (reader->width, reader->height) > format->max_side)
    return batch_fail (error, BATCH_ERROR_FAILED,
                       _ ("%d x %d pixels is past %s's limit of %d a side; write PNG or TIFF"),
                       reader->width, reader->height, format->name, format->max_side);
  return batch_libvips_need (format->loader, error) && check_encoder (format, error);
}

static gboolean
put (Writer *writer, const void *data, gint64 size)
{
  BatchBytes given = { data, (gsize) size };
  g_autoptr (GBytes) sifted =
      writer->format->id == BATCH_PNG ? batch_png_sift (&writer->sieve, given) : NULL;
  BatchBytes bytes = sifted != NULL ? batch_bytes_of (sifted) : given;

  if (writer->write_error == 0 && !batch_write_all (writer->fd, bytes.data, bytes.size))
    writer->write_error = errno;
  return writer->write_error == 0;
}

static gint64
on_write (VipsTargetCustom *target, const void *data, gint64 size, Writer *writer)
{
  if (writer->insert == NULL)
    return put (writer, data, size) ? size : -1;

  /* Readers look for JFIF or EXIF right after the signature. */
  if (writer->bytes_before_insert == AFTER_FIRST_JPEG_SEGMENT)
    writer->bytes_before_insert =
        4 + (gint64) batch_bytes_get (&(BatchBytes){ data, (gsize) size }, 4, 2);

  /* A short count makes libvips call again with the rest. */
  size = MIN (size, writer->bytes_before_insert);
  writer->bytes_before_insert -= size;
  put (writer, data, size);
  if (writer->bytes_before_insert == 0)
    {
      g_autoptr (GBytes) insert = g_steal_pointer (&writer->insert);
      put (writer, g_bytes_get_data (insert, NULL), (gint64) g_bytes_get_size (insert));
    }
  return writer->write_error == 0 ? size : -1;
}

static gint64
on_read (VipsTargetCustom *target, void *data, gint64 size, const Writer *writer)
{
  return read (writer->fd, data, (gsize) size);
}

static gint64
on_seek (VipsTargetCustom *target, gint64 offset, int whence, const Writer *writer)
{
  return lseek (writer->fd, offset, whence);
}

static GBytes *
make_jpeg_profile_segments (GBytes *profile)
{
  enum
  {
    APP2 = 0xffe2,
    OVERHEAD = 2 + sizeof "ICC_PROFILE" + 2,
    PIECE = G_MAXUINT16 - OVERHEAD,
  };
  BatchBytes bytes = batch_bytes_of (profile);
  GByteArray *segments = g_byte_array_new ();

  for (gsize at = 0; at < bytes.size; at += PIECE)
    {
      guint size = (guint) MIN (PIECE, bytes.size - at);
      batch_bytes_append (segments, APP2, 2, FALSE);
      batch_bytes_append (segments, OVERHEAD + size, 2, FALSE);
      g_byte_array_append (segments, (const guint8 *) "ICC_PROFILE", sizeof "ICC_PROFILE");
      batch_bytes_append (segments, at / PIECE + 1, 1, FALSE);
      batch_bytes_append (segments, (bytes.size + PIECE - 1) / PIECE, 1, FALSE);
      g_byte_array_append (segments, bytes.data + at, size);
    }
  return g_byte_array_free_to_bytes (segments);
}

static int
save_jpeg (Writer *writer, VipsImage *image, VipsTarget *target, int quality)
{
  g_autoptr (GBytes) profile = batch_image_get_block (image, VIPS_META_ICC_NAME);

  /* libvips 8.14 writes either no profile, or a profile and an EXIF block of its own making. */
  if (writer->options->strip && profile != NULL)
    {
      writer->insert = make_jpeg_profile_segments (profile);
      writer->bytes_before_insert = JPEG_SIGNATURE_BYTES;
    }
  if (!writer->options->strip && writer->reader->probe.jpeg_comments != NULL)
    {
      writer->insert = g_bytes_ref (writer->reader->probe.jpeg_comments);
      writer->bytes_before_insert = AFTER_FIRST_JPEG_SEGMENT;
    }
  return vips_jpegsave_target (image, target, "Q", quality, "strip", writer->options->strip, NULL);
}

/* For a block that is written here, not by the saver. */
static GBytes *
take_block (VipsImage *image, const char *name)
{
  GBytes *block = batch_image_get_block (image, name);

  vips_image_remove (image, name);
  return block;
}

static int
save_png (Writer *writer, VipsImage *image, VipsTarget *target)
{
  g_autoptr (GBytes) xmp = take_block (image, VIPS_META_XMP_NAME);
  GByteArray *chunks = g_byte_array_new ();

  batch_bytes_append_block (chunks, writer->reader->probe.png_colors);
  if (!writer->options->strip)
    batch_bytes_append_block (chunks, writer->reader->probe.png_texts);
  if (xmp != NULL)
    batch_png_append_xmp (chunks, xmp);
  writer->insert = g_byte_array_free_to_bytes (chunks);
  writer->bytes_before_insert = PNG_HEADER_BYTES;

  /* On photos this is faster, and mostly smaller, than libvips's default of 6 with no filter. */
  return vips_pngsave_target (image, target, "compression", 2, "filter", VIPS_FOREIGN_PNG_FILTER_UP,
                              NULL);
}

static int
save_tiff (Writer *writer, VipsImage *image, VipsTarget *target)
{
  g_autoptr (GBytes) exif = take_block (image, VIPS_META_EXIF_NAME);
  g_autoptr (GBytes) iptc = take_block (image, VIPS_META_IPTC_NAME);
  gboolean is_big = VIPS_IMAGE_SIZEOF_IMAGE (image) >> 20 > MAX_PLAIN_TIFF_MEGABYTES;
  /* LZW is several times faster, but makes deep pictures larger than no compression does. */
  VipsForeignTiffCompression compression = image->BandFmt == VIPS_FORMAT_UCHAR
                                               ? VIPS_FOREIGN_TIFF_COMPRESSION_LZW
                                               : VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE;
  VipsForeignTiffPredictor predictor = image->BandFmt == VIPS_FORMAT_FLOAT
                                           ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                           : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL;

  if (vips_tiffsave_target (image, target, "compression", compression, "predictor", predictor,
                            "bigtiff", is_big, NULL)
      != 0)
    return -1;
  if ((exif != NULL || iptc != NULL) && writer->write_error == 0
      && !batch_tiff_tags_add (writer->fd, exif, iptc, writer->notes))
    writer->write_error = errno;
  return 0;
}

static int
save (Writer *writer, VipsImage *image, VipsTarget *target)
{
  const BatchOptions *options = writer->options;
  const BatchFormat *format = writer->format;
  int quality = (int) (options->quality > 0 ? options->quality : format->quality);
  int bits = batch_adapt_get_bits (writer->reader, format);
  gboolean strip = options->strip && !batch_image_has_profile (image);
  gboolean lossless = options->quality > 0 ? quality == 100 : writer->reader->probe.lossless_webp;

  switch (format->id)
    {
    case BATCH_JPEG:
      return save_jpeg (writer, image, target, quality);
    case BATCH_PNG:
      return save_png (writer, image, target);
    case BATCH_TIFF:
      return save_tiff (writer, image, target);
    case BATCH_WEBP:
      /* For a lossless file Q is only the effort. */
      return vips_webpsave_target (image, target, "Q", lossless ? 50 : quality, "lossless",
                                   lossless, "strip", strip, NULL);
    case BATCH_AVIF:
    case BATCH_HEIC:
      return vips_heifsave_target (image, target, "Q", quality, "bitdepth", bits, "effort", 2,
                                   "compression",
                                   format->id == BATCH_AVIF ? VIPS_FOREIGN_HEIF_COMPRESSION_AV1
                                                            : VIPS_FOREIGN_HEIF_COMPRESSION_HEVC,
                                   "strip", strip, NULL);
    case BATCH_GIF:
      return vips_gifsave_target (image, target, NULL);
    default:
      /* Stripped of a comment that holds the time. */
      return vips_ppmsave_target (image, target, "format",
                                  image->Bands == 3 ? VIPS_FOREIGN_PPM_FORMAT_PPM
                                                    : VIPS_FOREIGN_PPM_FORMAT_PGM,
                                  "bitdepth", bits == 1, "strip", TRUE, NULL);
    }
}

static gboolean
save_to_descriptor (Writer *writer, VipsImage *image)
{
  VipsTargetCustom *target = vips_target_custom_new ();

  g_signal_connect (target, "write", G_CALLBACK (on_write), writer);
  g_signal_connect (target, "read", G_CALLBACK (on_read), writer);
  g_signal_connect (target, "seek", G_CALLBACK (on_seek), writer);
  int status = save (writer, image, VIPS_TARGET (target));
  g_object_unref (target);
  g_bytes_unref (writer->insert);
  return status == 0;
}

static gboolean
save_picture (Writer *writer, const BatchStream *stream)
{
  const BatchReader *reader = writer->reader;
  const BatchFormat *format = writer->format;
  const BatchOptions *options = writer->options;
  BatchNotes *notes = writer->notes;
  g_auto (BatchChain) chain = batch_chain_start (stream->image);

  batch_adapt (&chain, reader, format, notes);
  BATCH_APPLY (&chain, vips_copy);
  if (chain.failed)
    return FALSE;

  if (options->strip)
    batch_metadata_strip (chain.image);
  else
    batch_metadata_clean (chain.image, format, notes);
  if (reader->probe.png_colors_matter && format->id != BATCH_PNG)
    *notes |= BATCH_NOTED (BATCH_NOTE_PROFILE);
  if (!options->strip
      && ((reader->probe.jpeg_comments != NULL && format->id != BATCH_JPEG)
          || (reader->probe.png_texts != NULL && format->id != BATCH_PNG)))
    *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
  if (reader->frames > 1 && format->id == BATCH_TIFF
      && vips_image_get_typeof (chain.image, "delay") != 0)
    *notes |= BATCH_NOTED (BATCH_NOTE_TIMING);
  vips_image_set_int (chain.image, VIPS_META_PAGE_HEIGHT, stream->height);
  return save_to_descriptor (writer, chain.image);
}

static gboolean
save_grid (Writer *writer, BatchStream *stream)
{
  int decimals = writer->options->has_decimals ? (int) writer->options->decimals : -1;

  stream->band_height = MIN (stream->band_height, GRID_BAND);
  return batch_grid_save (stream->image, writer->fd, writer->format->separator, decimals,
                          &writer->write_error);
}

gboolean
batch_writer_write (BatchStream *stream, const BatchFormat *format, const BatchOptions *options,
                    BatchOutput *output, BatchNotes *notes, GError **error)
{
  Writer writer = { stream->reader, format, options, notes, batch_output_get_fd (output) };
  gboolean saved =
      format->id == BATCH_TEXT_GRID ? save_grid (&writer, stream) : save_picture (&writer, stream);

  if (stream->error != NULL)
    {
      g_propagate_error (error, g_error_copy (stream->error));
      return FALSE;
    }
  if (writer.write_error != 0)
    return batch_output_fail (output, writer.write_error, error);

  g_autofree char *what = g_strdup_printf (_ ("libvips cannot write it as %s"), format->name);
  return saved || batch_libvips_fail (error, what);
}
