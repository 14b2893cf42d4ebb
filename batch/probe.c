#include "probe.h"

#include "profile.h"
#include "tiff.h"

#include <libheif/heif.h>

static gboolean
refuse_cut (GError **error)
{
  return batch_fail (error, BATCH_ERROR_FAILED, _("the file is damaged or ends early"));
}

static void
probe_jpeg (BatchProbe *probe, const BatchBytes *bytes)
{
  enum
  {
    START_OF_SCAN = 0xffda,
    APP1 = 0xffe1,
    APP2 = 0xffe2,
  };
  guint64 marker;

  for (guint64 at = 2;
       (marker = batch_bytes_get (bytes, at, 2)) >= 0xff00 && marker != START_OF_SCAN;
       at += 2 + batch_bytes_get (bytes, at + 2, 2))
    {
      if (marker == APP2 && batch_bytes_have (bytes, at + 4, "MPF"))
        probe->notes |= BATCH_NOTED (BATCH_NOTE_EXTRA_IMAGES);
      if (marker == APP1 && batch_bytes_have (bytes, at + 4, "http://ns.adobe.com/xmp/extension/"))
        probe->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
    }
}

static gboolean
probe_png (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  enum
  {
    SIGNATURE = 8,
    CHUNK_FRAME = 12,
    USUAL_GAMMA = 45455,
  };
  g_autoptr (GByteArray) colors = g_byte_array_new ();
  gboolean overruled = FALSE, unusual = FALSE;

  for (guint64 at = SIGNATURE, size; !batch_bytes_have (bytes, at + 4, "IDAT"); at += size)
    {
      size = CHUNK_FRAME + batch_bytes_get (bytes, at, 4);
      guint64 first_number = batch_bytes_get (bytes, at + 8, 4);
      gboolean is_gamma = batch_bytes_have (bytes, at + 4, "gAMA");

      if (!batch_bytes_cover (bytes, at, size))
        return refuse_cut (error);
      if (batch_bytes_have (bytes, at + 4, "acTL") && first_number > 1)
        return batch_fail (error, BATCH_ERROR_FAILED,
                           _("this is an animated PNG of %u frames, which cannot be read; convert "
                             "it to WebP or GIF first"),
                              (guint) first_number);

      overruled |=
          batch_bytes_have (bytes, at + 4, "iCCP") || batch_bytes_have (bytes, at + 4, "sRGB");
      unusual |= is_gamma && ABS ((gint64) first_number - USUAL_GAMMA) > 500;
      if (is_gamma || batch_bytes_have (bytes, at + 4, "cHRM"))
        g_byte_array_append (colors, bytes->data + at, (guint) size);
    }
  if (unusual && !overruled)
    probe->png_colors = g_byte_array_free_to_bytes (g_steal_pointer (&colors));
  return TRUE;
}

static gboolean
probe_tiff (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  enum
  {
    FORMAT_FLOAT = 3,
  };
  BatchTiff tiff;
  batch_tiff_open (&tiff, *bytes);
  guint bits = (guint) batch_tiff_get_number (&tiff, tiff.first, BATCH_TAG_BITS_PER_SAMPLE);

  if (batch_tiff_get_number (&tiff, tiff.first, BATCH_TAG_SAMPLE_FORMAT) == FORMAT_FLOAT)
    probe->odd_samples = bits != 32 ? g_strdup_printf (_("%u-bit float samples"), bits) : NULL;
  else if (bits > 32 || (bits & (bits - 1)) != 0)
    probe->odd_samples = g_strdup_printf (_("%u-bit samples"), bits);

  probe->pages = batch_tiff_count_pages (&tiff);
  return probe->pages > 0 || refuse_cut (error);
}

static void
probe_webp (BatchProbe *probe, const BatchBytes *bytes)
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
}

static void
probe_heif_picture (BatchProbe *probe, const struct heif_image_handle *picture)
{
  struct heif_color_profile_nclx *tags = NULL;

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

static gboolean
probe_heif (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  static const char *const sequence_brands[] = { "avis", "msf1", "hevc", "hevx", "hevm", "hevs" };

  for (gsize i = 0; i < G_N_ELEMENTS (sequence_brands); i++)
    if (batch_bytes_have (bytes, 8, sequence_brands[i]))
      return batch_fail (
          error, BATCH_ERROR_FAILED,
          _("this is an animated AVIF or HEIC, whose frames cannot be read; convert "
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
      return probe_png (probe, &bytes, error);
    case BATCH_TIFF:
      return probe_tiff (probe, &bytes, error);
    case BATCH_WEBP:
      probe_webp (probe, &bytes);
      return TRUE;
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
  g_free (probe->odd_samples);
  g_bytes_unref (probe->png_colors);
  g_bytes_unref (probe->profile);
}
