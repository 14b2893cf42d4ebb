#include "formats/probe.h"

#include "formats/png.h"
#include "formats/tiff.h"
#include "image/profile.h"

#include <libheif/heif.h>

static void
probe_jpeg (BatchProbe *probe, const BatchBytes *bytes)
{
  enum
  {
    START_OF_SCAN = 0xffda,
    APP1 = 0xffe1,
    APP2 = 0xffe2,
    COMMENT = 0xfffe,
  };
  g_autoptr (GByteArray) comments = g_byte_array_new ();
  guint64 marker;

  for (guint64 at = 2;
       (marker = batch_bytes_get (bytes, at, 2)) >= 0xff00 && marker != START_OF_SCAN;
       at += 2 + batch_bytes_get (bytes, at + 2, 2))
    {
      if (marker == APP2 && batch_bytes_have (bytes, at + 4, "MPF"))
        probe->notes |= BATCH_NOTED (BATCH_NOTE_EXTRA_IMAGES);
      if (marker == APP1 && batch_bytes_have (bytes, at + 4, "http://ns.adobe.com/xmp/extension/"))
        probe->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);

      guint length = (guint) batch_bytes_get (bytes, at + 2, 2);
      if (marker == COMMENT && length > 2 && batch_bytes_cover (bytes, at, 2 + length))
        g_byte_array_append (comments, bytes->data + at, 2 + length);
    }
  probe->jpeg_comments = batch_bytes_keep (comments);
}

static guint64
skip_gif_palette (guint64 at, guint64 flags)
{
  return at + (flags & 0x80 ? 3ULL << ((flags & 7) + 1) : 0);
}

/* libvips takes the frames before a cut for the whole animation. */
static gboolean
probe_gif (const BatchBytes *bytes, GError **error)
{
  enum
  {
    EXTENSION = 0x21,
    PICTURE = 0x2c,
    TRAILER = 0x3b,
  };
  guint64 at = skip_gif_palette (13, batch_bytes_get (bytes, 10, 1));
  gboolean loops = FALSE;
  guint frames = 0;
  guint64 kind;

  while ((kind = batch_bytes_get (bytes, at, 1)) == EXTENSION || kind == PICTURE)
    {
      loops |= batch_bytes_have (bytes, at + 3, "NETSCAPE");
      frames += kind == PICTURE;
      at =
          kind == PICTURE ? skip_gif_palette (at + 11, batch_bytes_get (bytes, at + 9, 1)) : at + 2;
      for (guint64 size = 1; size > 0; at += 1 + size)
        size = batch_bytes_get (bytes, at, 1);
    }

  /* Some programs leave the trailer off a still picture. */
  return kind == TRAILER || (at <= bytes->size && frames == 1 && !loops) || batch_fail_cut (error);
}

/* A binary PNM file may be a run of pictures, of which libvips reads the first. */
static gboolean
probe_pnm (const BatchBytes *bytes, GError **error)
{
  guint64 numbers[3] = { 0 }; /* width, height, white */
  guint64 at = 2;

  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      for (gboolean in_comment = FALSE;
           at < bytes->size && (in_comment || !g_ascii_isdigit (bytes->data[at])); at++)
        in_comment = bytes->data[at] == '#' || (in_comment && bytes->data[at] != '\n');
      for (; at < bytes->size && g_ascii_isdigit (bytes->data[at]); at++)
        numbers[i] = MIN (numbers[i] * 10 + g_ascii_digit_value (bytes->data[at]), G_MAXINT / 2);
    }

  at += 1 + numbers[0] * numbers[1] * (numbers[2] > 255 ? 2 : 1) * (bytes->data[1] == '6' ? 3 : 1);
  if (batch_bytes_have (bytes, at, "P"))
    return batch_fail (error, BATCH_ERROR_FAILED,
                       _ ("this PNM file holds several pictures; split it first"));
  return at <= bytes->size || batch_fail_cut (error);
}

static gboolean
probe_webp (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  enum
  {
    CHUNK_HEADER = 8,
    FRAME_HEADER = 16,
  };
  BatchBytes riff = { bytes->data, bytes->size, .little_endian = TRUE };
  guint64 at = 12;

  while (at < riff.size && !batch_bytes_have (&riff, at, "VP8 ")
         && !batch_bytes_have (&riff, at, "VP8L"))
    at +=
        CHUNK_HEADER
        + (batch_bytes_have (&riff, at, "ANMF") ? FRAME_HEADER
                                                : (batch_bytes_get (&riff, at + 4, 4) + 1) & ~1ULL);
  probe->lossless_webp = batch_bytes_have (&riff, at, "VP8L");
  return batch_bytes_cover (&riff, CHUNK_HEADER, batch_bytes_get (&riff, 4, 4))
         || batch_fail_cut (error);
}

/* libvips knows XMP only if it lacks the usual opening. */
static GBytes *
read_heif_xmp (const struct heif_image_handle *picture)
{
  heif_item_id id;

  if (heif_image_handle_get_list_of_metadata_block_IDs (picture, "mime", &id, 1) < 1
      || g_strcmp0 (heif_image_handle_get_metadata_content_type (picture, id),
                    "application/rdf+xml")
             != 0)
    return NULL;

  gsize size = heif_image_handle_get_metadata_size (picture, id);
  void *data = g_malloc0 (size + 1);
  heif_image_handle_get_metadata (picture, id, data);
  return g_bytes_new_take (data, size);
}

static void
probe_heif_picture (BatchProbe *probe, const struct heif_image_handle *picture)
{
  struct heif_color_profile_nclx *tags = NULL;

  probe->xmp = read_heif_xmp (picture);

  if (heif_image_handle_get_number_of_auxiliary_images (picture,
                                                        LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA)
      > 0)
    probe->notes |= BATCH_NOTED (BATCH_NOTE_EXTRA_IMAGES);

  if (heif_image_handle_get_raw_color_profile_size (picture) > 0
      || heif_image_handle_get_nclx_color_profile (picture, &tags).code != heif_error_Ok)
    return;
  const BatchColorTags colors = {
    .primaries = tags->color_primaries,
    .transfer = tags->transfer_characteristics,
    .red = { tags->color_primary_red_x, tags->color_primary_red_y },
    .green = { tags->color_primary_green_x, tags->color_primary_green_y },
    .blue = { tags->color_primary_blue_x, tags->color_primary_blue_y },
    .white = { tags->color_primary_white_x, tags->color_primary_white_y },
  };
  probe->profile = batch_profile_from_tags (&colors, &probe->notes);
  heif_nclx_color_profile_free (tags);
}

/* The first box names a main brand and others. Stills may claim HEVC's among the others. */
static gboolean
is_heif_sequence (const BatchBytes *bytes)
{
  guint64 end = MIN (batch_bytes_get (bytes, 0, 4), bytes->size);

  for (guint64 at = 8; at < end; at += 4)
    if (batch_bytes_have (bytes, at, "avis") || batch_bytes_have (bytes, at, "msf1"))
      return TRUE;
  return batch_bytes_have (bytes, 8, "hev");
}

static gboolean
probe_heif (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  if (is_heif_sequence (bytes))
    return batch_fail (error, BATCH_ERROR_FAILED,
                       _ ("this is an animated AVIF or HEIC, whose frames cannot be read; convert "
                          "it to WebP or GIF first"));

  /* If this fails, so does libvips, which then says why. */
  struct heif_context *context = heif_context_alloc ();
  struct heif_image_handle *picture;
  if (heif_context_read_from_memory_without_copy (context, bytes->data, bytes->size, NULL).code
          == heif_error_Ok
      && heif_context_get_primary_image_handle (context, &picture).code == heif_error_Ok)
    {
      probe_heif_picture (probe, picture);
      heif_image_handle_release (picture);
    }
  heif_context_free (context);
  return TRUE;
}

gboolean
batch_probe (BatchProbe *probe, const BatchFormat *format, GBytes *file, GError **error)
{
  BatchBytes bytes = batch_bytes_of (file);

  *probe = (BatchProbe){ .pages = -1 };
  switch (format->id)
    {
    case BATCH_JPEG:
      probe_jpeg (probe, &bytes);
      return TRUE;
    case BATCH_PNG:
      return batch_png_probe (probe, &bytes, error);
    case BATCH_TIFF:
      return batch_tiff_probe (probe, &bytes, error);
    case BATCH_WEBP:
      return probe_webp (probe, &bytes, error);
    case BATCH_GIF:
      return probe_gif (&bytes, error);
    case BATCH_PNM:
      return probe_pnm (&bytes, error);
    case BATCH_AVIF:
    case BATCH_HEIC:
      return probe_heif (probe, &bytes, error);
    default:
      return TRUE;
    }
}

void
batch_probe_clear (BatchProbe *probe)
{
  g_free (probe->unusual_samples);
  g_bytes_unref (probe->png_colors);
  g_bytes_unref (probe->profile);
  g_bytes_unref (probe->exif);
  g_bytes_unref (probe->iptc);
  g_bytes_unref (probe->xmp);
  g_clear_pointer (&probe->patches, g_array_unref);
  g_bytes_unref (probe->png_texts);
  g_bytes_unref (probe->jpeg_comments);
}
