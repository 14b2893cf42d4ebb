#include "png-chunks.h"

#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"

enum
{
  SIGNATURE = 8,
  /* A chunk is its length, its type, its content and a checksum. */
  TYPE = 4,
  CONTENT = 8,
  FRAME = 12,
  USUAL_GAMMA = 45455,
};

static gboolean
is (const BatchBytes *chunk, const char *type)
{
  return batch_bytes_have (chunk, TYPE, type);
}

/* ImageMagick keeps whole EXIF and Photoshop blocks, thumbnails and all, as "raw profiles". */
static gboolean
is_plain_text (const BatchBytes *chunk)
{
  return (is (chunk, "tEXt") || is (chunk, "zTXt") || is (chunk, "iTXt"))
         && !batch_bytes_have (chunk, CONTENT, XMP_KEYWORD)
         && !batch_bytes_have (chunk, CONTENT, "Raw profile type");
}

static GBytes *
keep_unless_empty (const GByteArray *chunks)
{
  return chunks->len > 0 ? g_bytes_new (chunks->data, chunks->len) : NULL;
}

gboolean
batch_png_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  g_autoptr (GByteArray) colors = g_byte_array_new ();
  g_autoptr (GByteArray) texts = g_byte_array_new ();
  gboolean overruled = FALSE, unusual = FALSE;

  for (guint64 at = SIGNATURE; !batch_bytes_have (bytes, at + TYPE, "IDAT");)
    {
      const BatchBytes chunk = { bytes->data + at, FRAME + batch_bytes_get (bytes, at, 4) };
      if (!batch_bytes_cover (bytes, at, chunk.size))
        return batch_probe_refuse_cut (error);
      at += chunk.size;

      gint64 number = (gint64) batch_bytes_get (&chunk, CONTENT, 4);
      if (is (&chunk, "acTL") && number > 1)
        return batch_fail (error, BATCH_ERROR_FAILED,
                           _("this is an animated PNG of %u frames, which cannot be read; convert "
                             "it to WebP or GIF first"),
                              (guint) number);

      overruled |= is (&chunk, "iCCP") || is (&chunk, "sRGB");
      unusual |= is (&chunk, "cICP") || (is (&chunk, "gAMA") && ABS (number - USUAL_GAMMA) > 500);
      if (is (&chunk, "gAMA") || is (&chunk, "cHRM") || is (&chunk, "cICP"))
        g_byte_array_append (colors, chunk.data, (guint) chunk.size);
      if (is_plain_text (&chunk))
        g_byte_array_append (texts, chunk.data, (guint) chunk.size);
    }
  probe->png_colors = overruled ? NULL : keep_unless_empty (colors);
  probe->png_colors_matter = unusual && !overruled;
  probe->png_texts = keep_unless_empty (texts);
  return TRUE;
}

void
batch_png_append_xmp (GByteArray *chunks, GBytes *xmp)
{
  /* Not compressed, in no language. */
  static const char opening[] = "iTXt" XMP_KEYWORD "\0\0\0\0";
  guint start = chunks->len;

  batch_bytes_append (chunks, sizeof opening - 4 + g_bytes_get_size (xmp), 4, FALSE);
  g_byte_array_append (chunks, (const guint8 *) opening, sizeof opening);
  batch_bytes_append_block (chunks, xmp);
  batch_bytes_append (chunks, crc32 (0, chunks->data + start + TYPE, chunks->len - start - TYPE), 4,
                      FALSE);
}
