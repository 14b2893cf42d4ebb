#include "metadata/location.h"

#include "metadata/photoshop.h"

/* GeoTIFF's, GDAL's metadata, a satellite's RPC, and DGIWG's metadata. */
static const guint map_tags[] = { 33550, 33920, 33921, 33922, 34264, 34735,
                                  34736, 34737, 42112, 50844, 50909 };

/* Makers of drones and of photo managers each have their own properties, so these are known by
 * their names' letters, in lower case. DJI writes "longtitude". */
static const char *const place_names[] = {
  "*gps*",       "*latitude*", "*longitude*", "*longtitude*",  "*altitude*", "lat",
  "lon",         "long",       "lng",         "coordinates",   "geo",        "geotag*",
  "geoposition", "location*",  "*location",   "*locationname", "place",      "placename",
  "landmark",    "city",       "state",       "province*",     "country*",   "worldregion",
  "coverage",    "makernote",
};

/* The W3C's positions, and the radio cell that a phone was in. */
static const char *const place_namespaces[] = {
  "http://www.w3.org/2003/01/geo/*",
  "http://developer.sonyericsson.com/cell/*",
};

static gboolean
matches_any (const char *const *patterns, gsize count, const char *text)
{
  for (gsize i = 0; i < count; i++)
    if (g_pattern_match_simple (patterns[i], text))
      return TRUE;
  return FALSE;
}

static gboolean
is_place_name (const char *name)
{
  g_autoptr (GString) letters = g_string_new (NULL);

  for (; *name != '\0'; name++)
    if (g_ascii_isalpha (*name))
      g_string_append_c (letters, g_ascii_tolower (*name));
  /* That one is a point in the picture. */
  return !g_str_equal (letters->str, "subjectlocation")
         && matches_any (place_names, G_N_ELEMENTS (place_names), letters->str);
}

static gboolean
is_place_property (const char *space, const char *name)
{
  return is_place_name (name)
         || matches_any (place_namespaces, G_N_ELEMENTS (place_namespaces), space);
}

/* The codes and names of the content's location; the city, sublocation, state and country. */
static gboolean
is_place_record (guint64 record, guint64 number)
{
  return record == 2
         && (number == 26 || number == 27 || number == 90 || number == 92 || number == 95
             || number == 100 || number == 101);
}

/* A chunk is its length, its type, its content and a checksum. A text's content starts with its
 * keyword, where ImageMagick puts XMP's properties with their prefix. */
static GBytes *
remove_png_texts (BatchBytes chunks)
{
  g_autoptr (GByteArray) kept = g_byte_array_new ();

  for (gsize at = 0, size; at < chunks.size; at += size)
    {
      gsize length = batch_bytes_get (&chunks, at, 4);
      g_autofree char *keyword = g_strndup ((const char *) chunks.data + at + 8, MIN (length, 80));
      const char *colon = strrchr (keyword, ':');

      size = length + 12;
      if (!batch_bytes_have (&chunks, at + 6, "Xt")
          || !is_place_name (colon != NULL ? colon + 1 : keyword))
        g_byte_array_append (kept, chunks.data + at, (guint) size);
    }
  return batch_bytes_keep (kept);
}

void
batch_metadata_strip_location (BatchMetadata *metadata, BatchNotes *notes)
{
  BatchExif *exif = metadata->exif;
  g_autoptr (GBytes) xmp = metadata->xmp;
  g_autoptr (GBytes) iptc = metadata->iptc;
  g_autoptr (GBytes) chunks = metadata->png_chunks;

  g_tree_remove_all (exif->tags[BATCH_EXIF_GPS]);
  for (gsize i = 0; i < G_N_ELEMENTS (map_tags); i++)
    batch_exif_remove (exif, BATCH_EXIF_MAIN, map_tags[i]);
  /* Several makers keep towns and landmarks in theirs, under numbers that they do not publish. */
  batch_exif_remove (exif, BATCH_EXIF_PHOTO, BATCH_TAG_MAKER_NOTE);
  exif->maker_note_offset = 0;

  metadata->xmp = batch_xmp_remove (batch_bytes_of (xmp), is_place_property, notes);
  metadata->iptc = batch_iptc_remove (batch_bytes_of (iptc), is_place_record, notes);
  metadata->png_chunks = remove_png_texts (batch_bytes_of (chunks));
}
