#include "metadata/maker-note.h"

#include "metadata/hidden-pictures.h"

enum
{
  /* Cameras keep tables of this size, and previews that are larger. */
  MAX_TABLE_BYTES = 1024,
  MAX_NUMBERS_BYTES = 8192,
  /* Of a note whose offsets count from the EXIF block's start. */
  BLOCK = -1,
};

/* Places in the note: of its directory, of what offsets count from, and of "II" or "MM". */
static const struct
{
  const char *signature;
  int directory, base, order;
} layouts[] = {
  { "Apple iOS", 14, 0, 12 }, { "Nikon", 18, 10, 10 }, { "FUJIFILM", 12, 0 },
  { "Panasonic", 12, BLOCK }, { "SONY ", 12, BLOCK },  { "OLYMP", 8, BLOCK },
  { "AOC", 6, BLOCK },        { "", 0, BLOCK },
};

static gsize
count_nonzero (BatchBytes bytes)
{
  gsize count = 0;

  for (gsize at = 0; at < bytes.size; at++)
    count += bytes.data[at] != 0;
  return count;
}

/* Whether all values lie in the note and are small, and they leave little of it unexplained. */
static gboolean
is_plain_directory (const BatchTiff *tiff, guint64 directory, BatchBytes note)
{
  guint count = batch_tiff_count_entries (tiff, directory);
  guint64 start = (guint64) (note.data - tiff->bytes.data);
  g_autofree guint8 *rest = g_memdup2 (note.data, note.size);
  guint64 end = batch_tiff_locate_entry (tiff, directory, count) - start;

  if (count == 0 || end > note.size)
    return FALSE;
  memset (rest, 0, end);
  for (guint i = 0; i < count; i++)
    {
      BatchTiffEntry entry = batch_tiff_entry_at (tiff, directory, i);

      if (entry.count == 0 || entry.unit == 0)
        continue;
      if (entry.size == 0 || !batch_bytes_cover (&note, entry.offset - start, entry.size)
          || count_nonzero ((BatchBytes){ tiff->bytes.data + entry.offset, entry.size })
                 > (entry.unit == 1 ? MAX_TABLE_BYTES : MAX_NUMBERS_BYTES))
        return FALSE;
      memset (rest + (entry.offset - start), 0, entry.size);
    }
  return count_nonzero ((BatchBytes){ rest, note.size }) <= BATCH_MAX_OPAQUE_BYTES;
}

BatchMakerNote
batch_maker_note_judge (const BatchTiff *tiff, const BatchTiffEntry *entry)
{
  BatchBytes note = { tiff->bytes.data + entry->offset, entry->size };
  gsize i = 0;

  while (!batch_bytes_have (&note, 0, layouts[i].signature))
    i++;
  if (note.size > G_MAXUINT16 || note.size <= (gsize) layouts[i].directory
      || batch_bytes_hold_picture (note))
    return BATCH_MAKER_NOTE_UNSAFE;
  if (layouts[i].base == BLOCK)
    return tiff->word == 4 && is_plain_directory (tiff, entry->offset + layouts[i].directory, note)
               ? BATCH_MAKER_NOTE_FIXED
               : BATCH_MAKER_NOTE_UNSAFE;

  BatchTiff own = {
    { note.data + layouts[i].base, note.size - layouts[i].base,
      .little_endian = !batch_bytes_have (&note, layouts[i].order, "MM") },
    .word = 4,
  };
  return is_plain_directory (&own, layouts[i].directory - layouts[i].base, own.bytes)
             ? BATCH_MAKER_NOTE_MOVABLE
             : BATCH_MAKER_NOTE_UNSAFE;
}
