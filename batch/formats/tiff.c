#include "formats/tiff.h"

#include "metadata/tiff-tags.h"

enum
{
  FORMAT_FLOAT = 3,
  PLANES_SEPARATE = 2,
  PHOTOMETRIC_GRAY = 1,
  PHOTOMETRIC_RGB = 2,
  PHOTOMETRIC_INKS = 5,
  PHOTOMETRIC_YCBCR = 6,
  PHOTOMETRIC_LAB = 8,
  PHOTOMETRIC_ICC_LAB = 9,
  PHOTOMETRIC_ITU_LAB = 10,
  COMPRESSION_OLD_JPEG = 6,
  COMPRESSION_JPEG = 7,
  ALPHA_NONE = 0,
  ALPHA_PREMULTIPLIED = 1,
  ALPHA_STRAIGHT = 2,
};

static void
patch (BatchProbe *probe, const BatchTiff *tiff, guint64 page, guint tag, guint number)
{
  BatchTiffEntry entry = batch_tiff_find (tiff, page, tag);
  BatchPatch change = { .offset = entry.offset, .size = entry.unit };

  batch_bytes_put (change.bytes, number, entry.unit, tiff->bytes.little_endian);
  if (probe->patches == NULL)
    probe->patches = g_array_new (FALSE, FALSE, sizeof (BatchPatch));
  g_array_append_val (probe->patches, change);
}

/* libvips scrambles separate planes unless it can copy them as they are, which it does for one
 * page of RGB or inks. So gray with alpha passes as RGB. */
static gboolean
probe_planes (BatchProbe *probe, const BatchTiff *tiff, guint64 page, GError **error)
{
  guint64 photometric = batch_tiff_get_number (tiff, page, BATCH_TAG_PHOTOMETRIC);

  if (batch_tiff_get_number (tiff, page, BATCH_TAG_PLANES) != PLANES_SEPARATE
      || batch_tiff_get_number (tiff, page, BATCH_TAG_CHANNELS) <= 1)
    return TRUE;
  if (probe->pages > 1
      || (photometric != PHOTOMETRIC_GRAY && photometric != PHOTOMETRIC_RGB
          && photometric != PHOTOMETRIC_INKS))
    return batch_fail (
        error, BATCH_ERROR_FAILED,
        _ ("a TIFF file with separate planes is read only as one page of gray, RGB or "
           "CMYK; save it interleaved"));
  if (photometric == PHOTOMETRIC_GRAY)
    patch (probe, tiff, page, BATCH_TAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  return TRUE;
}

/* libvips divides by alpha without rounding, and takes 255 for an opaque float. So premultiplied
 * alpha passes as straight, and the reader divides. */
static gboolean
probe_alpha (BatchProbe *probe, const BatchTiff *tiff, guint64 page, GError **error)
{
  gboolean is_premultiplied =
      batch_tiff_get_number (tiff, page, BATCH_TAG_EXTRA_CHANNELS) == ALPHA_PREMULTIPLIED;

  if (page != tiff->first && is_premultiplied != probe->premultiplied)
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("its pages differ in their kind of alpha"));
  probe->premultiplied = is_premultiplied;
  if (is_premultiplied)
    patch (probe, tiff, page, BATCH_TAG_EXTRA_CHANNELS, ALPHA_STRAIGHT);
  return TRUE;
}

/* Photoshop keeps a saved selection or a spot color so, and libvips would take it for alpha. */
static gboolean
has_spare_channel (const BatchTiff *tiff, guint64 page)
{
  return batch_tiff_find (tiff, page, BATCH_TAG_EXTRA_CHANNELS).size > 0
         && batch_tiff_get_number (tiff, page, BATCH_TAG_EXTRA_CHANNELS) == ALPHA_NONE;
}

/* libvips hands these samples over as if they were RGB, or Lab's alpha as transparent. */
static gboolean
probe_colors (const BatchTiff *tiff, guint64 page, GError **error)
{
  guint64 photometric = batch_tiff_get_number (tiff, page, BATCH_TAG_PHOTOMETRIC);
  guint64 compression = batch_tiff_get_number (tiff, page, BATCH_TAG_COMPRESSION);
  const char *kind = NULL;

  if (photometric == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG
      && compression != COMPRESSION_OLD_JPEG)
    kind = _ ("YCbCr without JPEG compression");
  else if (photometric == PHOTOMETRIC_ICC_LAB || photometric == PHOTOMETRIC_ITU_LAB)
    kind = _ ("ICC or ITU Lab");
  else if (photometric == PHOTOMETRIC_LAB
           && batch_tiff_get_number (tiff, page, BATCH_TAG_CHANNELS) > 3
           && !has_spare_channel (tiff, page))
    kind = _ ("Lab with alpha");

  return kind == NULL
         || batch_fail (error, BATCH_ERROR_FAILED,
                        /* TRANSLATORS: %s is a color encoding, such as "Lab with alpha". */
                        _ ("a TIFF file in %s cannot be read; save it as RGB"), kind);
}

static char *
describe_unusual_samples (const BatchTiff *tiff)
{
  guint bits = (guint) batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_BITS_PER_SAMPLE);

  if (batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_SAMPLE_FORMAT) == FORMAT_FLOAT)
    return bits != 32 ? g_strdup_printf (_ ("%u-bit float samples"), bits) : NULL;
  return bits > 32 || (bits & (bits - 1)) != 0 ? g_strdup_printf (_ ("%u-bit samples"), bits)
                                               : NULL;
}

gboolean
batch_tiff_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  BatchTiff tiff;

  batch_tiff_open (&tiff, *bytes);
  probe->unusual_samples = describe_unusual_samples (&tiff);
  probe->exif = batch_tiff_tags_get_exif (&tiff, &probe->notes);
  probe->iptc = batch_tiff_tags_get_iptc (&tiff);
  probe->is_gray =
      batch_tiff_find (&tiff, tiff.first, BATCH_TAG_PHOTOMETRIC).size > 0
      && batch_tiff_get_number (&tiff, tiff.first, BATCH_TAG_PHOTOMETRIC) <= PHOTOMETRIC_GRAY;
  probe->lacks_alpha = has_spare_channel (&tiff, tiff.first);
  probe->pages = batch_tiff_count_pages (&tiff);

  guint64 page = tiff.first;
  for (int i = 0; i < probe->pages; i++, page = batch_tiff_get_next (&tiff, page))
    if (!probe_colors (&tiff, page, error) || !probe_planes (probe, &tiff, page, error)
        || !probe_alpha (probe, &tiff, page, error))
      return FALSE;
  return probe->pages > 0 || batch_fail_cut (error);
}
