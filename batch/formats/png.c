#include "formats/png.h"

#include "metadata/tiff-directory.h"

#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define RAW_KEYWORD "Raw profile type "

enum
{
  SIGNATURE = 8,
  /* A chunk is its length, its type, its content and a checksum. */
  TYPE = 4,
  CONTENT = 8,
  FRAME = 12,
  USUAL_GAMMA = 45455,
  MAX_TEXT_BYTES = 16 << 20,
  LEAP_BYTES = 4 << 20,
};

static gboolean
is (const BatchBytes *chunk, const char *type)
{
  return batch_bytes_have (chunk, TYPE, type);
}

/* The text of a tEXt, zTXt or iTXt chunk; NULL if it is damaged or too long. */
static char *
read_text (const BatchBytes *chunk)
{
  const char *content = (const char *) chunk->data + CONTENT;
  gsize size = chunk->size - FRAME;
  gsize at = strnlen (content, size) + 1;
  gboolean is_compressed = is (chunk, "zTXt");

  if (is (chunk, "iTXt"))
    {
      /* A flag and a method, then a language and the keyword in it. */
      is_compressed = batch_bytes_get (chunk, CONTENT + at, 1) != 0;
      at += 2;
      for (int i = 0; i < 2 && at < size; i++)
        at += strnlen (content + at, size - at) + 1;
    }
  else if (is_compressed)
    at++;
  if (at >= size)
    return NULL;
  if (!is_compressed)
    return g_strndup (content + at, size - at);

  g_autofree char *text = g_malloc (MAX_TEXT_BYTES);
  uLongf length = MAX_TEXT_BYTES;
  return uncompress ((Bytef *) text, &length, (const Bytef *) content + at, size - at) == Z_OK
             ? g_strndup (text, length)
             : NULL;
}

/* A line with a name, a line with the size, and lines of hexadecimal digits. */
static GBytes *
read_raw_profile (const BatchBytes *chunk)
{
  g_autofree char *text = read_text (chunk);
  char *digits = text != NULL && *text != '\0' ? strchr (text + 1, '\n') : NULL;
  guint64 size = digits != NULL ? g_ascii_strtoull (digits, &digits, 10) : 0;
  g_autoptr (GByteArray) block = g_byte_array_new ();

  for (; block->len < size; digits += 2)
    {
      digits += strspn (digits, " \r\n");
      if (!g_ascii_isxdigit (digits[0]) || !g_ascii_isxdigit (digits[1]))
        return NULL;
      batch_bytes_append (block,
                          16 * g_ascii_xdigit_value (digits[0]) + g_ascii_xdigit_value (digits[1]),
                          1, FALSE);
    }
  return batch_bytes_keep (block);
}

static gboolean
has_keyword (const BatchBytes *chunk, const char *keyword)
{
  return batch_bytes_have (chunk, CONTENT, keyword)
         && batch_bytes_get (chunk, CONTENT + strlen (keyword), 1) == 0;
}

/* Takes the block, which is NULL if it could not be read. */
static void
keep_block (BatchProbe *probe, GBytes **place, GBytes *block)
{
  if (block == NULL)
    {
      probe->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
      return;
    }
  g_bytes_unref (*place);
  *place = block;
}

/* libvips wants the signature that the block has in a JPEG. */
static void
keep_exif (BatchProbe *probe, BatchBytes bytes)
{
  GByteArray *block;

  if (batch_bytes_have (&bytes, 0, "II") || batch_bytes_have (&bytes, 0, "MM"))
    block = g_byte_array_append (g_byte_array_new (), (const guint8 *) BATCH_EXIF_SIGNATURE,
                                 sizeof BATCH_EXIF_SIGNATURE);
  else
    block = batch_bytes_have (&bytes, 0, BATCH_EXIF_SIGNATURE) ? g_byte_array_new () : NULL;
  keep_block (probe, &probe->exif,
              block != NULL ? g_byte_array_free_to_bytes (
                  g_byte_array_append (block, bytes.data, (guint) bytes.size))
                            : NULL);
}

/* GIMP and ImageMagick keep whole blocks, thumbnails and all, as "raw profiles". These are cleaned
 * and written like any other file's. ImageMagick also repeats each EXIF tag as a text. */
static void
sort_text (BatchProbe *probe, const BatchBytes *chunk, GByteArray *texts)
{
  if (has_keyword (chunk, XMP_KEYWORD))
    {
      char *text = read_text (chunk);
      keep_block (probe, &probe->xmp, text != NULL ? g_bytes_new_take (text, strlen (text)) : NULL);
    }
  else if (has_keyword (chunk, RAW_KEYWORD "xmp"))
    keep_block (probe, &probe->xmp, read_raw_profile (chunk));
  else if (has_keyword (chunk, RAW_KEYWORD "exif") || has_keyword (chunk, RAW_KEYWORD "APP1"))
    {
      g_autoptr (GBytes) block = read_raw_profile (chunk);
      keep_exif (probe, batch_bytes_of (block));
    }
  else if (batch_bytes_have (chunk, CONTENT, RAW_KEYWORD))
    probe->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
  else if (!batch_bytes_have (chunk, CONTENT, "exif:"))
    g_byte_array_append (texts, chunk->data, (guint) chunk->size);
}

/* Where the next chunk worth a look starts. Encoders cut the pixels into chunks of one size, and
 * visiting each would bring the whole file into memory. */
static guint64
find_next (const BatchBytes *bytes, guint64 at, const BatchBytes *chunk)
{
  guint64 leap = at + (LEAP_BYTES / chunk->size + 1) * chunk->size;

  return is (chunk, "IDAT")
                 && batch_bytes_get (bytes, leap, CONTENT) == batch_bytes_get (chunk, 0, CONTENT)
             ? leap
             : at + chunk->size;
}

gboolean
batch_png_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error)
{
  g_autoptr (GByteArray) colors = g_byte_array_new ();
  g_autoptr (GByteArray) texts = g_byte_array_new ();
  gboolean overruled = FALSE, unusual = FALSE, has_pixels = FALSE;

  for (guint64 at = SIGNATURE; !batch_bytes_have (bytes, at + TYPE, "IEND");)
    {
      const BatchBytes chunk = { bytes->data + at, FRAME + batch_bytes_get (bytes, at, 4) };
      gboolean is_whole = batch_bytes_cover (bytes, at, chunk.size);

      /* Whether the pixels are all there is for the decoder to say. */
      has_pixels |= batch_bytes_have (bytes, at + TYPE, "IDAT");
      if (!is_whole && has_pixels)
        break;
      if (!is_whole)
        return batch_fail_cut (error);
      at = find_next (bytes, at, &chunk);

      if (is (&chunk, "tEXt") || is (&chunk, "zTXt") || is (&chunk, "iTXt"))
        sort_text (probe, &chunk, texts);
      if (is (&chunk, "eXIf"))
        keep_exif (probe, (BatchBytes){ chunk.data + CONTENT, chunk.size - FRAME });
      /* Only metadata may follow the pixels. */
      if (has_pixels)
        continue;

      gint64 number = (gint64) batch_bytes_get (&chunk, CONTENT, 4);
      if (is (&chunk, "acTL") && number > 1)
        return batch_fail (error, BATCH_ERROR_FAILED,
                           _ ("this is an animated PNG of %u frames, which cannot be read; convert "
                              "it to WebP or GIF first"),
                           (guint) number);

      overruled |= is (&chunk, "iCCP") || is (&chunk, "sRGB");
      unusual |= is (&chunk, "cICP") || (is (&chunk, "gAMA") && ABS (number - USUAL_GAMMA) > 500);
      if (is (&chunk, "gAMA") || is (&chunk, "cHRM") || is (&chunk, "cICP"))
        g_byte_array_append (colors, chunk.data, (guint) chunk.size);
    }
  probe->png_colors = overruled ? NULL : batch_bytes_keep (colors);
  probe->png_colors_matter = unusual && !overruled;
  probe->png_texts = batch_bytes_keep (texts);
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

static void
enter_chunk (BatchPngSieve *sieve, GByteArray *kept)
{
  const BatchBytes head = { sieve->head, sizeof sieve->head };

  sieve->rest = sieve->has_begun ? batch_bytes_get (&head, 0, 4) + FRAME - CONTENT : 0;
  sieve->is_dropping = sieve->has_exif && is (&head, "eXIf");
  sieve->has_exif |= is (&head, "eXIf");
  sieve->has_begun = TRUE;
  sieve->head_size = 0;
  if (!sieve->is_dropping)
    g_byte_array_append (kept, head.data, (guint) head.size);
}

GBytes *
batch_png_sift (BatchPngSieve *sieve, BatchBytes piece)
{
  GByteArray *kept = g_byte_array_sized_new ((guint) piece.size);

  for (gsize at = 0; at < piece.size;)
    {
      gsize size = MIN (sieve->rest, piece.size - at);

      if (!sieve->is_dropping)
        g_byte_array_append (kept, piece.data + at, (guint) size);
      sieve->rest -= size;
      at += size;
      if (at < piece.size)
        sieve->head[sieve->head_size++] = piece.data[at++];
      if (sieve->head_size == sizeof sieve->head)
        enter_chunk (sieve, kept);
    }
  return g_byte_array_free_to_bytes (kept);
}
