#include "metadata/metadata.h"

#include "io/bytes.h"

#define PHOTOSHOP_BLOCK "photoshop-data"
#define PHOTOSHOP_SIGNATURE "Photoshop 3.0"
#define THUMBNAIL_BLOCK "jpeg-thumbnail-data"

enum
{
  /* What libvips will put in one JPEG segment. */
  MAX_JPEG_XMP = 60000,
  MAX_JPEG_SEGMENT = 65533,
  RESOURCE_IPTC = 0x0404,
};

static void
remove_fields (VipsImage *image, gboolean (*is_unwanted) (const char *name))
{
  g_auto (GStrv) names = vips_image_get_fields (image);

  for (char **name = names; *name != NULL; name++)
    if (is_unwanted (*name))
      vips_image_remove (image, *name);
}

static gboolean
is_dispensable (const char *name)
{
  return !g_strv_contains ((const char *[]){ VIPS_META_ICC_NAME, "delay", "loop", NULL }, name);
}

void
batch_metadata_strip (VipsImage *image)
{
  remove_fields (image, is_dispensable);
}

/* EXIF's second directory describes the thumbnail. */
static gboolean
is_thumbnail (const char *name)
{
  return g_str_equal (name, THUMBNAIL_BLOCK) || g_str_has_prefix (name, "exif-ifd1-");
}

/* The writer copies the chunks themselves. */
static gboolean
is_png_text (const char *name)
{
  return g_str_has_prefix (name, "png-comment-");
}

static guint
count_jpegs (VipsImage *image, const char *name)
{
  g_autoptr (GBytes) block = batch_image_get_block (image, name);
  BatchBytes bytes = batch_bytes_of (block);
  guint count = 0;

  for (gsize at = 0; at < bytes.size; at++)
    count += bytes.data[at] == 0xff && batch_bytes_have (&bytes, at, "\xff\xd8\xff");
  return count;
}

static void
clean_exif (VipsImage *image, BatchNotes *notes)
{
  /* Some cameras keep a second preview in their own notes. */
  if (count_jpegs (image, VIPS_META_EXIF_NAME) > count_jpegs (image, THUMBNAIL_BLOCK)
      && vips_image_remove (image, "exif-ifd2-MakerNote"))
    *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
  remove_fields (image, is_thumbnail);
}

/* Thumbnails, originals and depth maps; announcements of gain maps, videos and further XMP, none
 * of which are carried over; and an orientation that may no longer be true. */
#define STALE_XMP                                                                                  \
  "(?:(?:xmp|xap):Thumbnails|(?:G?Container|GImage|GDepth|hdrgm|HDRGainMap|apdi):\\w+"             \
  "|G?Camera:(?:MotionPhoto|MicroVideo)\\w*|xmpNote:HasExtendedXMP|tiff:Orientation)"

static void
clean_xmp (VipsImage *image, const BatchFormat *format, BatchNotes *notes)
{
  g_autoptr (GBytes) block = batch_image_get_block (image, VIPS_META_XMP_NAME);
  if (block == NULL)
    return;

  g_autoptr (GRegex) stale = g_regex_new (
      "<(" STALE_XMP ")(?:\\s[^>]*?)?(?:/>|(?<!/)>.*?</\\1\\s*>)"
      "|\\s(?:" STALE_XMP "|xmlns:(?:hdrgm|HDRGainMap))\\s*=\\s*(?:\"[^\"]*\"|'[^']*')",
      G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autofree char *text = g_strndup (g_bytes_get_data (block, NULL), g_bytes_get_size (block));
  g_autofree char *cleaned = g_regex_replace_literal (stale, text, -1, 0, "", 0, NULL);
  gsize size = cleaned != NULL ? strlen (cleaned) : 0;

  if (cleaned == NULL || (format->id == BATCH_JPEG && size > MAX_JPEG_XMP))
    {
      *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
      size = 0;
    }
  batch_image_set_block (image, VIPS_META_XMP_NAME, cleaned, size);
}

/* Photoshop's two kinds of thumbnail, and its copies of the EXIF and XMP blocks. */
static gboolean
is_stale_resource (guint64 id)
{
  return id == 0x0409 || id == 0x040c || (id >= 0x0422 && id <= 0x0424);
}

/* Sorts Photoshop's resources into the IPTC records and the others worth keeping. */
static void
sort_resources (const BatchBytes *bytes, guint64 at, GByteArray *iptc, GByteArray *others)
{
  while (batch_bytes_have (bytes, at, "8BIM"))
    {
      guint64 id = batch_bytes_get (bytes, at + 4, 2);
      guint64 name_size = (batch_bytes_get (bytes, at + 6, 1) + 2) & ~1ULL;
      guint64 content = at + 6 + name_size + 4;
      guint64 size = batch_bytes_get (bytes, content - 4, 4);

      if (!batch_bytes_cover (bytes, content, size))
        return;
      if (id == RESOURCE_IPTC && iptc->len == 0)
        g_byte_array_append (iptc, bytes->data + content, (guint) size);
      if (id != RESOURCE_IPTC && !is_stale_resource (id))
        {
          g_byte_array_append (others, bytes->data + at, (guint) (content + size - at));
          batch_bytes_append (others, 0, size % 2, FALSE);
        }
      at = content + size + size % 2;
    }
}

static void
append_iptc_resource (GByteArray *resources, const GByteArray *iptc)
{
  g_byte_array_append (resources, (const guint8 *) "8BIM", 4);
  batch_bytes_append (resources, RESOURCE_IPTC, 2, FALSE);
  batch_bytes_append (resources, 0, 2, FALSE);
  batch_bytes_append (resources, iptc->len, 4, FALSE);
  g_byte_array_append (resources, iptc->data, iptc->len);
  batch_bytes_append (resources, 0, iptc->len % 2, FALSE);
}

static void
gather_resources (VipsImage *image, GByteArray *iptc, GByteArray *others)
{
  g_autoptr (GBytes) iptc_block = batch_image_get_block (image, VIPS_META_IPTC_NAME);
  g_autoptr (GBytes) photoshop_block = batch_image_get_block (image, PHOTOSHOP_BLOCK);
  BatchBytes bytes = batch_bytes_of (iptc_block);

  if (batch_bytes_have (&bytes, 0, PHOTOSHOP_SIGNATURE))
    sort_resources (&bytes, sizeof PHOTOSHOP_SIGNATURE, iptc, others);
  else if (batch_bytes_have (&bytes, 0, "\x1c"))
    g_byte_array_append (iptc, bytes.data, (guint) bytes.size);

  bytes = batch_bytes_of (photoshop_block);
  sort_resources (&bytes, 0, iptc, others);
}

/* A JPEG has IPTC among Photoshop's resources and a TIFF has it bare, but libvips copies either to
 * either. */
static void
clean_resources (VipsImage *image, const BatchFormat *format, BatchNotes *notes)
{
  g_autoptr (GByteArray) iptc = g_byte_array_new ();
  g_autoptr (GByteArray) others = g_byte_array_new ();

  gather_resources (image, iptc, others);
  vips_image_remove (image, VIPS_META_IPTC_NAME);
  vips_image_remove (image, PHOTOSHOP_BLOCK);

  if (format->id == BATCH_TIFF)
    {

      batch_image_set_block (image, VIPS_META_IPTC_NAME, iptc->data, iptc->len);
      batch_image_set_block (image, PHOTOSHOP_BLOCK, others->data, others->len);
      return;
    }

  if (iptc->len > 0)
    append_iptc_resource (others, iptc);
  if (others->len == 0)
    return;
  g_byte_array_prepend (others, (const guint8 *) PHOTOSHOP_SIGNATURE, sizeof PHOTOSHOP_SIGNATURE);
  if (format->id == BATCH_JPEG && others->len <= MAX_JPEG_SEGMENT)
    batch_image_set_block (image, VIPS_META_IPTC_NAME, others->data, others->len);
  else if (iptc->len > 0)
    *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
}

void
batch_metadata_clean (VipsImage *image, const BatchFormat *format, BatchNotes *notes)
{
  if (!(format->holds & BATCH_HOLDS_EXIF)
      && (vips_image_get_typeof (image, VIPS_META_EXIF_NAME) != 0
          || vips_image_get_typeof (image, VIPS_META_XMP_NAME) != 0))
    *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);

  /* From libvips 8.18 on, a gain map would be written back. */
  vips_image_remove (image, "gainmap-data");
  remove_fields (image, is_png_text);
  clean_exif (image, notes);
  clean_xmp (image, format, notes);
  clean_resources (image, format, notes);
}
