#include "metadata/tiff-directory.h"

enum
{
  SUBFILE_REDUCED = 1,
  SUBFILE_MASK = 4,
  PHOTOMETRIC_SENSOR = 32803,
  PHOTOMETRIC_LINEAR_RAW = 34892,
};

gboolean
batch_tiff_open (BatchTiff *tiff, BatchBytes bytes)
{
  bytes.little_endian = batch_bytes_have (&bytes, 0, "II");
  guint64 version = batch_bytes_get (&bytes, 2, 2);
  guint word = version == 43 ? 8 : 4;

  *tiff = (BatchTiff){ bytes, word, batch_bytes_get (&bytes, word, word) };
  return (bytes.little_endian || batch_bytes_have (&bytes, 0, "MM"))
         && (version == 42 || version == 43);
}

guint
batch_tiff_get_count_size (const BatchTiff *tiff)
{
  return tiff->word == 8 ? 8 : 2;
}

guint
batch_tiff_get_entry_size (const BatchTiff *tiff)
{
  return 4 + 2 * tiff->word;
}

guint64
batch_tiff_locate_entry (const BatchTiff *tiff, guint64 directory, guint64 index)
{
  return directory + batch_tiff_get_count_size (tiff) + index * batch_tiff_get_entry_size (tiff);
}

guint
batch_tiff_count_entries (const BatchTiff *tiff, guint64 directory)
{
  guint64 count = batch_bytes_get (&tiff->bytes, directory, batch_tiff_get_count_size (tiff));

  return directory > 0 && count <= G_MAXUINT16
                 && batch_bytes_cover (&tiff->bytes, directory,
                                       batch_tiff_locate_entry (tiff, 0, count))
             ? (guint) count
             : 0;
}

BatchTiffEntry
batch_tiff_entry_at (const BatchTiff *tiff, guint64 directory, guint index)
{
  static const guint8 units[] = { 0, 1, 1, 2, 4, 4, 1, 1, 2, 4, 4, 4, 8, 4, 0, 0, 8, 8, 8 };
  const BatchBytes *bytes = &tiff->bytes;
  guint64 place = batch_tiff_locate_entry (tiff, directory, index);
  BatchTiffEntry entry = {
    .tag = (guint) batch_bytes_get (bytes, place, 2),
    .type = (guint) batch_bytes_get (bytes, place + 2, 2),
    .count = batch_bytes_get (bytes, place + 4, tiff->word),
    .offset = place + 4 + tiff->word,
  };
  gboolean is_fraction =
      entry.type == BATCH_TYPE_RATIONAL || entry.type == BATCH_TYPE_SIGNED_RATIONAL;

  entry.unit =
      entry.type < G_N_ELEMENTS (units) ? units[entry.type] : entry.type == BATCH_TYPE_UTF8;
  entry.size = MIN (entry.count, bytes->size) * entry.unit * (is_fraction ? 2 : 1);
  if (entry.size > tiff->word)
    entry.offset = batch_bytes_get (bytes, entry.offset, tiff->word);
  if (!batch_bytes_cover (bytes, entry.offset, entry.size))
    entry.size = 0;
  return entry;
}

BatchTiffEntry
batch_tiff_find (const BatchTiff *tiff, guint64 directory, guint tag)
{
  for (guint i = 0, count = batch_tiff_count_entries (tiff, directory); i < count; i++)
    {
      BatchTiffEntry entry = batch_tiff_entry_at (tiff, directory, i);
      if (entry.tag == tag)
        return entry;
    }
  return (BatchTiffEntry){ 0 };
}

BatchBytes
batch_tiff_get_bytes (const BatchTiff *tiff, guint64 directory, guint tag)
{
  BatchTiffEntry entry = batch_tiff_find (tiff, directory, tag);
  return entry.size > 0 ? (BatchBytes){ tiff->bytes.data + entry.offset, entry.size }
                        : batch_bytes_of (NULL);
}

guint64
batch_tiff_get_number (const BatchTiff *tiff, guint64 directory, guint tag)
{
  BatchTiffEntry entry = batch_tiff_find (tiff, directory, tag);
  return entry.size > 0 ? batch_bytes_get (&tiff->bytes, entry.offset, entry.unit) : 0;
}

guint64
batch_tiff_get_next (const BatchTiff *tiff, guint64 directory)
{
  guint count = batch_tiff_count_entries (tiff, directory);
  return batch_bytes_get (&tiff->bytes, batch_tiff_locate_entry (tiff, directory, count),
                          tiff->word);
}

gboolean
batch_tiff_is_camera_raw (const BatchTiff *tiff)
{
  guint64 photometric = batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_PHOTOMETRIC);
  gboolean starts_with_no_picture =
      (batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_SUBFILE_TYPE) & SUBFILE_REDUCED) != 0
      || batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_WIDTH) == 0;
  gboolean is_canon = tiff->first >= 16 && batch_bytes_have (&tiff->bytes, 8, "CR\2");

  return is_canon || photometric == PHOTOMETRIC_SENSOR || photometric == PHOTOMETRIC_LINEAR_RAW
         || batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_DNG_VERSION) != 0
         || (starts_with_no_picture
             && batch_tiff_get_number (tiff, tiff->first, BATCH_TAG_SUBDIRECTORIES) != 0);
}

gboolean
batch_tiff_is_secondary (const BatchTiff *tiff, guint64 directory)
{
  guint64 kind = batch_tiff_get_number (tiff, directory, BATCH_TAG_SUBFILE_TYPE);
  return (kind & (SUBFILE_REDUCED | SUBFILE_MASK)) != 0;
}
