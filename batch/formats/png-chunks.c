#include "formats/png-chunks.h"

#include "metadata/hidden-pictures.h"
#include "metadata/photoshop.h"

#include <math.h>
#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"
/* GIMP and ImageMagick keep whole blocks as hexadecimal text under this. */
#define RAW_KEYWORD "Raw profile type "

enum
{
  SIGNATURE = 8,
  /* A chunk is its length, its type, its content and a checksum. */
  TYPE = 4,
  CONTENT = 8,
  FRAME = 12,
  /* Of all compressed chunks together. */
  MAX_UNPACKED_BYTES = 32 << 20,
  LEAP_BYTES = 4 << 20,
  /* Gamma and chromaticities are whole multiples of its inverse. */
  SCALE = 100000,
};

/* Reading ------------------------------------------------------------------------------------ */

/* The chunks that describe colors, from the highest rank down. The last two only go with cICP. */
typedef enum
{
  CICP,
  ICCP,
  SRGB,
  CHRM,
  GAMA,
  MDCV,
  CLLI,
  COLOR_CHUNKS,
} ColorChunk;

static const char *const color_types[] = { "cICP", "iCCP", "sRGB", "cHRM", "gAMA", "mDCV", "cLLI" };

typedef struct
{
  BatchPage *page;
  BatchNotes *notes;
  gsize room; /* for what is yet to be unpacked */
  BatchBytes colors[COLOR_CHUNKS];
  GBytes *raw_profile;
  GByteArray *kept;
  GByteArray *exif_texts; /* ImageMagick repeats each EXIF tag as a text */
} Reader;

static gboolean
is (const BatchBytes *chunk, const char *type)
{
  return batch_bytes_have (chunk, TYPE, type);
}

static BatchBytes
get_content (const BatchBytes *chunk)
{
  return (BatchBytes){ chunk->data + CONTENT, chunk->size - FRAME };
}

/* What follows the keyword in a tEXt, zTXt, iTXt or iCCP chunk; NULL if it is damaged or too long.
 */
static GBytes *
unpack (Reader *reader, const BatchBytes *chunk)
{
  BatchBytes content = get_content (chunk);
  gsize at = strnlen ((const char *) content.data, content.size) + 1;
  gboolean is_compressed = !is (chunk, "tEXt");

  if (is (chunk, "iTXt"))
    {
      /* A flag and a method, then a language and the keyword in it. */
      is_compressed = batch_bytes_get (&content, at, 1) != 0;
      at += 2;
      for (int i = 0; i < 2 && at < content.size; i++)
        at += strnlen ((const char *) content.data + at, content.size - at) + 1;
    }
  else if (is_compressed)
    at++;
  if (at > content.size)
    return NULL;
  if (!is_compressed)
    return g_bytes_new (content.data + at, content.size - at);

  /* Deflate packs a thousand bytes into one at best. */
  uLongf length = MIN (reader->room, 1100 * content.size);
  g_autofree guint8 *text = g_malloc (length + 1);
  int status = uncompress (text, &length, content.data + at, content.size - at);

  reader->room -= MIN (length, reader->room);
  return status == Z_OK ? g_bytes_new (text, length) : NULL;
}

/* A line with a name, a line with the size, and lines of hexadecimal digits. */
static GBytes *
decode_raw_profile (BatchBytes bytes)
{
  g_autofree char *text = g_strndup ((const char *) bytes.data, bytes.size);
  char *digits = *text != '\0' ? strchr (text + 1, '\n') : NULL;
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
take_raw_profile (Reader *reader, const char *kind, BatchBytes text)
{
  g_autoptr (GBytes) block = decode_raw_profile (text);
  BatchMetadata *metadata = &reader->page->metadata;
  BatchBytes bytes = batch_bytes_of (block);

  if (g_str_equal (kind, "xmp"))
    batch_metadata_offer_xmp (metadata, bytes, reader->notes);
  else if (g_str_equal (kind, "exif") || g_str_equal (kind, "APP1"))
    batch_metadata_offer_exif (metadata, bytes, reader->notes);
  else if (g_str_equal (kind, "iptc") || g_str_equal (kind, "8bim"))
    batch_metadata_offer_iptc (metadata, bytes, reader->notes);
  else if ((g_str_equal (kind, "icc") || g_str_equal (kind, "icm")) && reader->raw_profile == NULL)
    reader->raw_profile = block != NULL ? g_bytes_ref (block) : NULL;
  else
    return FALSE;
  return block != NULL;
}

/* Returns FALSE if the text is lost. */
static gboolean
take_text (Reader *reader, const BatchBytes *chunk)
{
  g_autofree char *keyword =
      g_strndup ((const char *) chunk->data + CONTENT, MIN (chunk->size - FRAME, 80));
  g_autoptr (GBytes) unpacked = unpack (reader, chunk);
  BatchBytes text = batch_bytes_of (unpacked);

  if (unpacked == NULL)
    return FALSE;
  if (g_str_has_prefix (keyword, RAW_KEYWORD))
    return take_raw_profile (reader, keyword + strlen (RAW_KEYWORD), text);
  if (g_str_equal (keyword, XMP_KEYWORD))
    batch_metadata_offer_xmp (&reader->page->metadata, text, reader->notes);
  else if (batch_text_is_opaque (text))
    return FALSE;
  else
    g_byte_array_append (g_str_has_prefix (keyword, "exif:") ? reader->exif_texts : reader->kept,
                         chunk->data, (guint) chunk->size);
  return TRUE;
}

static BatchResolution
read_resolution (BatchBytes content)
{
  guint64 x = batch_bytes_get (&content, 0, 4), y = batch_bytes_get (&content, 4, 4);

  return batch_bytes_get (&content, 8, 1) == 1
             ? batch_resolution_from_metres (x, y)
             : batch_resolution_make (BATCH_UNIT_NONE, (double) x, (double) y);
}

/* Returns FALSE if something is lost. */
static gboolean
take_chunk (Reader *reader, const BatchBytes *chunk, gboolean follows_pixels)
{
  BatchBytes content = get_content (chunk);

  if (crc32_z (0, chunk->data + TYPE, content.size + 4)
      != batch_bytes_get (chunk, chunk->size - 4, 4))
    return FALSE;
  for (ColorChunk kind = 0; kind < COLOR_CHUNKS; kind++)
    if (is (chunk, color_types[kind]))
      {
        if (!follows_pixels && reader->colors[kind].size == 0)
          reader->colors[kind] = *chunk;
        return TRUE;
      }

  if (is (chunk, "tEXt") || is (chunk, "zTXt") || is (chunk, "iTXt"))
    return take_text (reader, chunk);
  if (is (chunk, "eXIf"))
    batch_metadata_offer_exif (&reader->page->metadata, content, reader->notes);
  else if (is (chunk, "pHYs"))
    reader->page->metadata.resolution = read_resolution (content);
  else if (is (chunk, "mkBT"))
    *reader->notes |= BATCH_NOTED (BATCH_NOTE_LAYERS);
  else if (content.size > BATCH_MAX_OPAQUE_BYTES)
    return is (chunk, "PLTE") || is (chunk, "hIST") || is (chunk, "sPLT");
  else if (is (chunk, "oFFs") || is (chunk, "sCAL") || is (chunk, "pCAL") || is (chunk, "sTER"))
    g_byte_array_append (reader->kept, chunk->data, (guint) chunk->size);
  return TRUE;
}

static void
offer_gamma (const Reader *reader)
{
  const BatchBytes *chrm = &reader->colors[CHRM];
  guint64 gamma = batch_bytes_get (&reader->colors[GAMA], CONTENT, 4);
  BatchGamut gamut;
  double *points[] = { gamut.white, gamut.red, gamut.green, gamut.blue };

  for (int i = 0; i < 8; i++)
    points[i / 2][i % 2] = (double) batch_bytes_get (chrm, CONTENT + 4 * i, 4) / SCALE;
  if (chrm->size > 0 || gamma > 0)
    batch_color_offer_gamut (&reader->page->color, reader->page->colors, &gamut,
                             (BatchTone){ gamma > 0 ? SCALE / (double) gamma : 0 });
}

/* By the ranks of PNG's third edition. */
static void
decide_color (Reader *reader)
{
  BatchPage *page = reader->page;
  BatchBytes *chunks = reader->colors;
  g_autoptr (GBytes) profile = chunks[ICCP].size > 0 ? unpack (reader, &chunks[ICCP]) : NULL;
  g_autoptr (GByteArray) kept = g_byte_array_new ();
  guint64 cicp = batch_bytes_get (&chunks[CICP], CONTENT, 4);

  batch_color_offer_cicp (&page->color, page->colors,
                          (BatchCicp){ (int) (cicp >> 24), (int) (cicp >> 16 & 0xff) });
  /* Video's narrow range, which the reader widens. */
  if (page->color.is_decided && (cicp & 0xff) == 0)
    {
      page->black = page->bits == 16 ? 16 << 8 : 16;
      page->white = page->bits == 16 ? 235 << 8 : 235;
      return;
    }

  batch_color_offer_profile (&page->color, page->colors, profile);
  if (!page->color.is_decided)
    chunks[ICCP].size = 0;
  batch_color_offer_profile (&page->color, page->colors, reader->raw_profile);
  if (reader->raw_profile != NULL && page->color.profile == reader->raw_profile)
    return;
  if (chunks[SRGB].size > 0)
    batch_color_offer_gamut (&page->color, page->colors, NULL, (BatchTone){ 0 });
  offer_gamma (reader);

  for (ColorChunk kind = 0; kind < COLOR_CHUNKS && page->color.is_decided; kind++)
    g_byte_array_append (kept, chunks[kind].data, (guint) chunks[kind].size);
  page->color.png_chunks = batch_bytes_keep (kept);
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
batch_png_read_chunks (BatchSource *source, BatchPage *page, GError **error)
{
  const BatchBytes bytes = batch_bytes_of (source->file);
  g_autoptr (GByteArray) kept = g_byte_array_new ();
  g_autoptr (GByteArray) exif_texts = g_byte_array_new ();
  Reader reader = { page, &source->notes, MAX_UNPACKED_BYTES, .kept = kept,
                    .exif_texts = exif_texts };
  gboolean follows_pixels = FALSE;
  guint64 frames = 1;

  /* Whether the pixels are all there is for the decoder to say. */
  for (guint64 at = SIGNATURE; !batch_bytes_have (&bytes, at + TYPE, "IEND");)
    {
      const BatchBytes chunk = { bytes.data + at, FRAME + batch_bytes_get (&bytes, at, 4) };

      if (!batch_bytes_cover (&bytes, at, chunk.size))
        break;
      at = find_next (&bytes, at, &chunk);
      follows_pixels |= is (&chunk, "IDAT");
      if (is (&chunk, "acTL") && !follows_pixels)
        frames = batch_bytes_get (&chunk, CONTENT, 4);
      if (!is (&chunk, "IDAT") && !take_chunk (&reader, &chunk, follows_pixels))
        source->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
    }
  /* They would contradict pixels that get turned. */
  if (exif_texts->len > 0 && !batch_exif_has_substance (page->metadata.exif))
    {
      if (page->metadata.orientation == 1)
        g_byte_array_append (kept, exif_texts->data, exif_texts->len);
      else
        source->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
    }
  decide_color (&reader);
  g_bytes_unref (reader.raw_profile);
  page->metadata.png_chunks = batch_bytes_keep (kept);
  return frames <= 1
         || batch_fail (error, BATCH_ERROR_FAILED,
                        _ ("this is an animated PNG of %u frames, which cannot be read; convert "
                           "it to WebP or GIF first"),
                        (guint) frames);
}

/* Writing ------------------------------------------------------------------------------------ */

/* The opening is the chunk's type and any fields before the rest. Nothing is added without a rest.
 */
static void
append_chunk (GByteArray *chunks, const char *opening, gsize opening_size, BatchBytes rest)
{
  guint start = chunks->len;

  if (rest.size == 0)
    return;
  batch_bytes_append (chunks, opening_size - 4 + rest.size, 4, FALSE);
  g_byte_array_append (chunks, (const guint8 *) opening, (guint) opening_size);
  g_byte_array_append (chunks, rest.data, (guint) rest.size);
  batch_bytes_append (chunks, crc32 (0, chunks->data + start + TYPE, chunks->len - start - TYPE), 4,
                      FALSE);
}

#define APPEND_CHUNK(chunks, opening, rest) append_chunk (chunks, opening, sizeof opening - 1, rest)

/* libpng ignores a profile unless it is as long as its header says, and a multiple of 4. */
static void
append_profile (GByteArray *chunks, BatchBytes given)
{
  gsize size = MIN (given.size, batch_bytes_get (&given, 0, 4));
  gsize padded = MAX ((size + 3) / 4 * 4, 4);
  g_autofree guint8 *profile = g_malloc0 (padded);
  uLongf length = compressBound (padded);
  g_autofree guint8 *packed = g_malloc (length);

  memcpy (profile, given.data, size);
  batch_bytes_put (profile, padded, 4, FALSE);
  if (compress (packed, &length, profile, padded) == Z_OK)
    APPEND_CHUNK (chunks, "iCCPICC profile\0\0", ((BatchBytes){ packed, length }));
}

static void
append_color (GByteArray *chunks, const BatchColor *color)
{
  const guint8 cicp[] = { color->cicp.primaries, color->cicp.transfer, 0, 1 };

  batch_bytes_append_block (chunks, color->png_chunks);
  if (color->png_chunks != NULL || color->profile == NULL)
    return;
  if (color->cicp.primaries != 0)
    APPEND_CHUNK (chunks, "cICP", ((BatchBytes){ cicp, sizeof cicp }));
  append_profile (chunks, batch_bytes_of (color->profile));
}

static void
append_resolution (GByteArray *chunks, BatchMetadata *metadata)
{
  BatchResolution resolution =
      batch_resolution_convert (metadata->resolution, BATCH_UNIT_CENTIMETRE);
  double x = round (100 * resolution.x), y = round (100 * resolution.y);
  gboolean has_unit =
      resolution.unit != BATCH_UNIT_NONE && MIN (x, y) >= 1 && MAX (x, y) <= G_MAXINT32;
  guint32 numbers[2] = { has_unit ? (guint32) x : 0, has_unit ? (guint32) y : 0 };
  guint8 content[9] = { [8] = has_unit };

  if (resolution.unit == BATCH_UNIT_UNKNOWN)
    return;
  if (!has_unit)
    batch_fraction_find (resolution.x / resolution.y, G_MAXINT32, numbers);
  batch_bytes_put (content, numbers[0], 4, FALSE);
  batch_bytes_put (content + 4, numbers[1], 4, FALSE);
  APPEND_CHUNK (chunks, "pHYs", ((BatchBytes){ content, sizeof content }));
}

static void
append_iptc (GByteArray *chunks, GBytes *iptc)
{
  g_autoptr (GBytes) resources = batch_resources_join (NULL, iptc);
  BatchBytes bytes = batch_bytes_of (resources);
  g_autoptr (GString) text = g_string_new (NULL);

  if (iptc == NULL)
    return;
  g_string_printf (text, "\niptc\n%8" G_GSIZE_FORMAT, bytes.size);
  for (gsize i = 0; i < bytes.size; i++)
    g_string_append_printf (text, i % 36 == 0 ? "\n%02x" : "%02x", bytes.data[i]);
  g_string_append_c (text, '\n');
  APPEND_CHUNK (chunks, "tEXt" RAW_KEYWORD "iptc\0",
                ((BatchBytes){ (guint8 *) text->str, text->len }));
}

GBytes *
batch_png_make_chunks (BatchSink *sink)
{
  BatchMetadata *metadata = &sink->page->metadata;
  g_autoptr (GBytes) exif = batch_sink_make_exif (sink, G_MAXINT);
  GByteArray *chunks = g_byte_array_new ();

  append_color (chunks, &sink->page->color);
  append_resolution (chunks, metadata);
  APPEND_CHUNK (chunks, "eXIf", batch_bytes_of (exif));
  batch_bytes_append_block (chunks, metadata->png_chunks);
  /* Not compressed, in no language. */
  APPEND_CHUNK (chunks, "iTXt" XMP_KEYWORD "\0\0\0\0\0", batch_bytes_of (metadata->xmp));
  append_iptc (chunks, metadata->iptc);
  return g_byte_array_free_to_bytes (chunks);
}
