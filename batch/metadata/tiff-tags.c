/* An EXIF block is itself a TIFF file, so both ways are a copy of directories, with new offsets and
 * perhaps another byte order. */
#include "metadata/tiff-tags.h"

#include "io/input.h"

#include <errno.h>

enum
{
  TYPE_LONG = 4,
  TYPE_BYTES = 7,
  TYPE_LONG8 = 16,
  /* The block must fit one JPEG segment. */
  MAX_VALUE_BYTES = 60000,
};

typedef struct
{
  const BatchTiff *from;
  const BatchTiff *to; /* gives the byte order and the size of offsets */
  GByteArray *added;   /* bytes for the end of the destination */
  guint64 base;        /* the offset that they will have there */
  BatchNotes *notes;
} Copy;

typedef struct
{
  guint tag;
  guint8 bytes[20];
} Entry;

static void
append_number (const Copy *copy, guint64 number, guint width)
{
  batch_bytes_append (copy->added, number, width, copy->to->bytes.little_endian);
}

/* Directories and values start at even offsets. */
static guint64
align (const Copy *copy)
{
  append_number (copy, 0, (copy->base + copy->added->len) % 2);
  return copy->base + copy->added->len;
}

static Entry
make_entry (const Copy *copy, guint tag, guint type, guint64 count, guint64 offset)
{
  gboolean little_endian = copy->to->bytes.little_endian;
  guint word = copy->to->word;
  Entry entry = { tag };

  batch_bytes_put (entry.bytes, tag, 2, little_endian);
  batch_bytes_put (entry.bytes + 2, type, 2, little_endian);
  batch_bytes_put (entry.bytes + 4, count, word, little_endian);
  batch_bytes_put (entry.bytes + 4 + word, offset, word, little_endian);
  return entry;
}

static Entry
copy_values (const Copy *copy, const BatchTiffEntry *source)
{
  gboolean fits_in_entry = source->size <= copy->to->word;
  Entry entry =
      make_entry (copy, source->tag, source->type, source->count, fits_in_entry ? 0 : align (copy));

  for (guint64 at = 0; at < source->size; at += source->unit)
    {
      guint64 number = batch_bytes_get (&copy->from->bytes, source->offset + at, source->unit);
      if (fits_in_entry)
        batch_bytes_put (entry.bytes + 4 + copy->to->word + at, number, source->unit,
                         copy->to->bytes.little_endian);
      else
        append_number (copy, number, source->unit);
    }
  return entry;
}

static int
compare_entries (const void *a, const void *b)
{
  return (int) ((const Entry *) a)->tag - (int) ((const Entry *) b)->tag;
}

static guint64
write_directory (const Copy *copy, GArray *entries, guint64 next)
{
  guint64 offset = align (copy);

  g_array_sort (entries, compare_entries);
  append_number (copy, entries->len, batch_tiff_get_count_size (copy->to));
  for (guint i = 0; i < entries->len; i++)
    g_byte_array_append (copy->added, g_array_index (entries, Entry, i).bytes,
                         batch_tiff_get_entry_size (copy->to));
  append_number (copy, next, copy->to->word);
  return offset;
}

static void
copy_entries (const Copy *copy, guint64 directory, gboolean (*is_wanted) (const Copy *, guint tag),
              GArray *entries)
{
  for (guint i = 0, count = batch_tiff_count_entries (copy->from, directory); i < count; i++)
    {
      BatchTiffEntry source = batch_tiff_entry_at (copy->from, directory, i);
      if (source.size == 0 || !is_wanted (copy, source.tag))
        continue;

      /* A maker's note holds offsets of its own, which a move would break. */
      if (source.tag == BATCH_TAG_MAKER_NOTE || copy->added->len + source.size > MAX_VALUE_BYTES)
        *copy->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
      else
        {
          Entry entry = copy_values (copy, &source);
          g_array_append_val (entries, entry);
        }
    }
}

static gboolean
is_no_pointer (const Copy *copy, guint tag)
{
  return tag != BATCH_TAG_INTEROPERABILITY;
}

/* Description, make, model, software, date, artist and copyright. */
static gboolean
is_new_description (const Copy *copy, guint tag)
{
  static const guint tags[] = { 270, 271, 272, 305, 306, 315, 33432 };

  for (gsize i = 0; i < G_N_ELEMENTS (tags); i++)
    if (tag == tags[i])
      return batch_tiff_find (copy->to, copy->to->first, tag).size == 0;
  return FALSE;
}

/* Copies the tags, and adds those that belong in a first directory to the entries. */
static void
copy_tags (const Copy *copy, GArray *entries)
{
  static const guint pointers[] = { BATCH_TAG_EXIF, BATCH_TAG_GPS };

  copy_entries (copy, copy->from->first, is_new_description, entries);
  for (gsize i = 0; i < G_N_ELEMENTS (pointers); i++)
    {
      g_autoptr (GArray) inner = g_array_new (FALSE, FALSE, sizeof (Entry));
      copy_entries (copy, batch_tiff_get_number (copy->from, copy->from->first, pointers[i]),
                    is_no_pointer, inner);
      if (inner->len == 0 || batch_tiff_get_number (copy->to, copy->to->first, pointers[i]) != 0)
        continue;

      Entry pointer = make_entry (copy, pointers[i], copy->to->word == 8 ? TYPE_LONG8 : TYPE_LONG,
                                  1, write_directory (copy, inner, 0));
      g_array_append_val (entries, pointer);
    }
}

GBytes *
batch_tiff_tags_get_exif (const BatchTiff *tiff, BatchNotes *notes)
{
  guint8 header[8] = "MM\0*";
  BatchTiff empty;
  g_autoptr (GByteArray) block = g_byte_array_new ();
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  const Copy copy = { tiff, &empty, block, sizeof header, notes };

  batch_tiff_open (&empty, (BatchBytes){ header, sizeof header });
  copy_tags (&copy, entries);
  if (entries->len == 0)
    return NULL;

  batch_bytes_put (header + 4, write_directory (&copy, entries, 0), 4, FALSE);
  g_byte_array_prepend (block, header, sizeof header);
  g_byte_array_prepend (block, (const guint8 *) BATCH_EXIF_SIGNATURE, sizeof BATCH_EXIF_SIGNATURE);
  return g_byte_array_free_to_bytes (g_steal_pointer (&block));
}

GBytes *
batch_tiff_tags_get_iptc (const BatchTiff *tiff)
{
  BatchTiffEntry entry = batch_tiff_find (tiff, tiff->first, BATCH_TAG_IPTC);
  return entry.size > 0 ? g_bytes_new (tiff->bytes.data + entry.offset, entry.size) : NULL;
}

static void
add_iptc (Copy copy, GBytes *iptc, GArray *entries)
{
  const BatchTiff records = { batch_bytes_of (iptc) };
  const BatchTiffEntry source = { BATCH_TAG_IPTC,     TYPE_BYTES, 1,
                                  records.bytes.size, 0,          records.bytes.size };

  copy.from = &records;
  Entry entry = copy_values (&copy, &source);
  g_array_append_val (entries, entry);
}

static gboolean
open_block (BatchTiff *tiff, GBytes *exif)
{
  BatchBytes bytes = batch_bytes_of (exif);
  gsize skipped = batch_bytes_have (&bytes, 0, BATCH_EXIF_SIGNATURE)
                      ? MIN (sizeof BATCH_EXIF_SIGNATURE, bytes.size)
                      : 0;

  return batch_tiff_open (tiff, (BatchBytes){ bytes.data + skipped, bytes.size - skipped });
}

/* The first directory is written again at the end of the file, with the new entries. */
gboolean
batch_tiff_tags_add (int fd, GBytes *exif, GBytes *iptc, BatchNotes *notes)
{
  g_autoptr (GBytes) file = batch_input_map (fd, NULL);
  BatchTiff from, to;

  if (file == NULL || !batch_tiff_open (&to, batch_bytes_of (file)))
    {
      errno = file == NULL ? ENOMEM : EIO;
      return FALSE;
    }

  g_autoptr (GByteArray) added = g_byte_array_new ();
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  const Copy copy = { &from, &to, added, to.bytes.size, notes };

  if (open_block (&from, exif))
    copy_tags (&copy, entries);
  if (iptc != NULL)
    add_iptc (copy, iptc, entries);
  for (guint i = 0, count = batch_tiff_count_entries (&to, to.first); i < count; i++)
    {
      Entry entry = { batch_tiff_entry_at (&to, to.first, i).tag };
      memcpy (entry.bytes, to.bytes.data + batch_tiff_locate_entry (&to, to.first, i),
              batch_tiff_get_entry_size (&to));
      g_array_append_val (entries, entry);
    }

  guint8 first[8];
  guint64 offset = write_directory (&copy, entries, batch_tiff_get_next (&to, to.first));
  batch_bytes_put (first, offset, to.word, to.bytes.little_endian);
  return lseek (fd, 0, SEEK_END) >= 0 && batch_write_all (fd, added->data, added->len)
         && lseek (fd, to.word, SEEK_SET) >= 0 && batch_write_all (fd, first, to.word);
}
