/* An EXIF block is itself a TIFF file, so both are a matter of laying out directories. */
#include "metadata/exif-writer.h"

#include "io/input.h"

#include <errno.h>

enum
{
  HEADER_BYTES = 8,
  /* Before a user's comment. */
  ENCODING_BYTES = 8,
};

typedef struct
{
  const BatchExif *exif;
  const BatchTiff *to; /* gives the byte order and the size of offsets */
  GByteArray *added;   /* bytes for the end of the destination */
  guint64 base;        /* the offset that they will have there */
} Writer;

typedef struct
{
  guint tag;
  guint8 bytes[20];
} Entry;

static void
append_number (const Writer *writer, guint64 number, guint width)
{
  batch_bytes_append (writer->added, number, width, writer->to->bytes.little_endian);
}

/* Directories and values start at even offsets. */
static guint64
align (const Writer *writer)
{
  append_number (writer, 0, (writer->base + writer->added->len) % 2);
  return writer->base + writer->added->len;
}

static Entry
make_entry (const Writer *writer, guint tag, guint type, guint64 count, guint64 offset)
{
  gboolean little_endian = writer->to->bytes.little_endian;
  guint word = writer->to->word;
  Entry entry = { tag };

  batch_bytes_put (entry.bytes, tag, 2, little_endian);
  batch_bytes_put (entry.bytes + 2, type, 2, little_endian);
  batch_bytes_put (entry.bytes + 4, count, word, little_endian);
  batch_bytes_put (entry.bytes + 4 + word, offset, word, little_endian);
  return entry;
}

/* Copies a value in the destination's byte order, which a comment in UTF-16 follows too. */
static void
put_value (const Writer *writer, const BatchTag *tag, guint8 *place)
{
  const BatchBytes value = { tag->data, tag->size, writer->exif->little_endian };
  gboolean is_wide = tag->tag == BATCH_TAG_USER_COMMENT && batch_bytes_have (&value, 0, "UNICODE");
  guint unit = is_wide ? 2 : tag->unit;

  memcpy (place, value.data, value.size);
  for (gsize at = is_wide ? ENCODING_BYTES : 0; unit > 1 && at + unit <= value.size; at += unit)
    batch_bytes_put (place + at, batch_bytes_get (&value, at, unit), unit,
                     writer->to->bytes.little_endian);
}

static Entry
write_value (const Writer *writer, const BatchTag *tag)
{
  guint word = writer->to->word;

  if (tag->tag == BATCH_TAG_MAKER_NOTE && writer->exif->maker_note_offset != 0)
    return make_entry (writer, tag->tag, tag->type, tag->count, writer->exif->maker_note_offset);

  Entry entry =
      make_entry (writer, tag->tag, tag->type, tag->count, tag->size > word ? align (writer) : 0);
  guint end = writer->added->len;

  if (tag->size > word)
    g_byte_array_set_size (writer->added, end + (guint) tag->size);
  put_value (writer, tag, tag->size > word ? writer->added->data + end : entry.bytes + 4 + word);
  return entry;
}

static int
compare_entries (const void *a, const void *b)
{
  return (int) ((const Entry *) a)->tag - (int) ((const Entry *) b)->tag;
}

/* Its last word, the offset of the next directory, is 0. */
static guint64
write_entries (const Writer *writer, GArray *entries)
{
  guint64 offset = align (writer);

  g_array_sort (entries, compare_entries);
  append_number (writer, entries->len, batch_tiff_get_count_size (writer->to));
  for (guint i = 0; i < entries->len; i++)
    g_byte_array_append (writer->added, g_array_index (entries, Entry, i).bytes,
                         batch_tiff_get_entry_size (writer->to));
  append_number (writer, 0, writer->to->word);
  return offset;
}

/* Writes a directory's values and the directories under it, and returns its entries. */
static GArray *
write_values (const Writer *writer, BatchExifDirectory directory)
{
  static const struct
  {
    BatchExifDirectory outer, inner;
    guint tag;
  } pointers[] = {
    { BATCH_EXIF_MAIN, BATCH_EXIF_PHOTO, BATCH_TAG_EXIF },
    { BATCH_EXIF_MAIN, BATCH_EXIF_GPS, BATCH_TAG_GPS },
    { BATCH_EXIF_PHOTO, BATCH_EXIF_INTEROPERABILITY, BATCH_TAG_INTEROPERABILITY },
  };
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (GTreeNode *node = g_tree_node_first (writer->exif->tags[directory]); node != NULL;
       node = g_tree_node_next (node))
    {
      Entry entry = write_value (writer, g_tree_node_value (node));
      g_array_append_val (entries, entry);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (pointers); i++)
    {
      g_autoptr (GArray) inner =
          pointers[i].outer == directory ? write_values (writer, pointers[i].inner) : NULL;
      if (inner == NULL || inner->len == 0)
        continue;

      Entry entry = make_entry (writer, pointers[i].tag,
                                writer->to->word == 8 ? BATCH_TYPE_LONG8 : BATCH_TYPE_LONG, 1,
                                write_entries (writer, inner));
      g_array_append_val (entries, entry);
    }
  return entries;
}

static GBytes *
lay_out_block (const BatchExif *exif)
{
  const BatchTiff to = { { .little_endian = exif->little_endian }, .word = 4 };
  const BatchTag *maker_note = batch_exif_find (exif, BATCH_EXIF_PHOTO, BATCH_TAG_MAKER_NOTE);
  g_autoptr (GByteArray) block = g_byte_array_new ();
  const Writer writer = { exif, &to, block };

  g_byte_array_append (block, (const guint8 *) (exif->little_endian ? "II*\0" : "MM\0*"), 4);
  append_number (&writer, 0, 4);
  if (maker_note != NULL && exif->maker_note_offset != 0)
    {
      while (block->len < exif->maker_note_offset)
        append_number (&writer, 0, 1);
      g_byte_array_append (block, maker_note->data, (guint) maker_note->size);
    }

  g_autoptr (GArray) entries = write_values (&writer, BATCH_EXIF_MAIN);
  if (entries->len == 0)
    return NULL;

  guint64 first = write_entries (&writer, entries);
  batch_bytes_put (block->data + 4, first, 4, exif->little_endian);
  return batch_bytes_keep (block);
}

/* Removes all tags of at least this size, and says whether there were any. */
static gboolean
remove_large (BatchExif *exif, gsize size)
{
  g_autoptr (GArray) tags = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean has_removed = FALSE;

  for (int directory = 0; directory < BATCH_EXIF_DIRECTORIES; directory++)
    {
      for (GTreeNode *node = g_tree_node_first (exif->tags[directory]); node != NULL;
           node = g_tree_node_next (node))
        {
          const BatchTag *tag = g_tree_node_value (node);
          if (tag->size + (tag->tag == BATCH_TAG_MAKER_NOTE ? exif->maker_note_offset : 0) >= size)
            g_array_append_val (tags, tag->tag);
        }
      for (; tags->len > 0; g_array_set_size (tags, tags->len - 1))
        has_removed |=
            batch_exif_remove (exif, directory, g_array_index (tags, guint, tags->len - 1));
    }
  return has_removed;
}

static void
remove_fixed_maker_note (BatchExif *exif, BatchNotes *notes)
{
  if (exif->maker_note_offset != 0
      && batch_exif_remove (exif, BATCH_EXIF_PHOTO, BATCH_TAG_MAKER_NOTE))
    *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
}

GBytes *
batch_exif_write_block (BatchExif *exif, gsize max_size, BatchNotes *notes)
{
  if (exif->maker_note_offset < HEADER_BYTES || exif->maker_note_offset > G_MAXUINT16)
    remove_fixed_maker_note (exif, notes);

  GBytes *block = lay_out_block (exif);
  for (gsize size = max_size; block != NULL && g_bytes_get_size (block) > max_size; size /= 2)
    if (remove_large (exif, size))
      {
        *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
        g_bytes_unref (block);
        block = lay_out_block (exif);
      }
  return block;
}

static guint64
rewrite_page (const Writer *writer, guint64 page)
{
  const BatchTiff *tiff = writer->to;
  g_autoptr (GArray) entries = write_values (writer, BATCH_EXIF_MAIN);

  for (guint i = 0, count = batch_tiff_count_entries (tiff, page); i < count; i++)
    {
      Entry entry = { batch_tiff_entry_at (tiff, page, i).tag };
      memcpy (entry.bytes, tiff->bytes.data + batch_tiff_locate_entry (tiff, page, i),
              batch_tiff_get_entry_size (tiff));
      g_array_append_val (entries, entry);
    }
  return write_entries (writer, entries);
}

/* The pages' directories are written again at the end of the file, with the new entries. */
gboolean
batch_exif_add_to_tiff (const GPtrArray *pages, int fd, BatchNotes *notes)
{
  g_autoptr (GBytes) file = batch_input_map (fd, NULL);
  g_autoptr (GByteArray) added = g_byte_array_new ();
  guint8 first[8];
  BatchTiff tiff;

  if (file == NULL || !batch_tiff_open (&tiff, batch_bytes_of (file)))
    {
      errno = file == NULL ? ENOMEM : EIO;
      return FALSE;
    }

  guint64 page = tiff.first;
  for (guint i = 0; i < pages->len; i++, page = batch_tiff_get_next (&tiff, page))
    {
      BatchExif *exif = pages->pdata[i];
      guint end_before = added->len;

      remove_fixed_maker_note (exif, notes);
      batch_exif_remove (exif, BATCH_EXIF_MAIN, BATCH_TAG_WIDTH);
      batch_exif_remove (exif, BATCH_EXIF_MAIN, BATCH_TAG_HEIGHT);

      guint64 offset = rewrite_page (&(Writer){ exif, &tiff, added, tiff.bytes.size }, page);
      batch_bytes_put (i == 0 ? first : added->data + end_before - tiff.word, offset, tiff.word,
                       tiff.bytes.little_endian);
    }
  return lseek (fd, 0, SEEK_END) >= 0 && batch_write_all (fd, added->data, added->len)
         && lseek (fd, tiff.word, SEEK_SET) >= 0 && batch_write_all (fd, first, tiff.word);
}
