#include "metadata/photoshop.h"

#include "metadata/hidden-pictures.h"

enum
{
  RESOLUTION = 0x03ed,
  IPTC = 0x0404,
  GUIDES = 0x0408,
  OLD_THUMBNAIL = 0x0409,
  THUMBNAIL = 0x040c,
  PROFILE = 0x040f,
  SLICES = 0x041a,
  FIRST_EXIF_COPY = 0x0422,
  XMP_COPY = 0x0424,
  FIRST_PRINT_SETTINGS = 0x043a,
  LAST_PRINT_SETTINGS = 0x043b,
  FIRST_PATH = 0x07d0,
  CLIPPING_PATH_NAME = 0x0bb7,
};

typedef struct
{
  guint64 id;
  BatchBytes whole, content;
} Resource;

static gboolean
take_resource (BatchBytes *rest, Resource *resource)
{
  guint64 name_size = (batch_bytes_get (rest, 6, 1) + 2) & ~1ULL;
  guint64 start = 6 + name_size + 4;
  guint64 size = batch_bytes_get (rest, start - 4, 4);

  if (!batch_bytes_have (rest, 0, "8BIM") || !batch_bytes_cover (rest, start, size))
    return FALSE;
  *resource = (Resource){
    batch_bytes_get (rest, 4, 2),
    { rest->data, start + size },
    { rest->data + start, size },
  };

  gsize taken = MIN (start + size + size % 2, rest->size);
  *rest = (BatchBytes){ rest->data + taken, rest->size - taken };
  return TRUE;
}

static BatchBytes
find_resource (BatchBytes resources, guint64 id)
{
  for (Resource resource; take_resource (&resources, &resource);)
    if (resource.id == id)
      return resource.content;
  return batch_bytes_of (NULL);
}

BatchBytes
batch_resources_get_iptc (BatchBytes resources)
{
  return find_resource (resources, IPTC);
}

/* Always by the inch, in 16.16 bits. */
BatchResolution
batch_resources_get_resolution (BatchBytes resources)
{
  BatchBytes content = find_resource (resources, RESOLUTION);

  return batch_resolution_make (BATCH_UNIT_INCH, (double) batch_bytes_get (&content, 0, 4) / 65536,
                                (double) batch_bytes_get (&content, 8, 4) / 65536);
}

/* Previews, and copies of what is kept elsewhere. */
static gboolean
is_no_loss (guint64 id, BatchTurn turn)
{
  return id == OLD_THUMBNAIL || id == THUMBNAIL || id == IPTC || id == PROFILE
         || (id >= FIRST_EXIF_COPY && id <= XMP_COPY)
         || (id == RESOLUTION && turn == BATCH_TURN_SIDEWAYS);
}

static gboolean
is_kept (const Resource *resource, BatchTurn turn)
{
  guint64 id = resource->id;

  if (id == GUIDES || id == SLICES || (id >= FIRST_PATH && id <= CLIPPING_PATH_NAME))
    return turn == BATCH_TURN_NONE && !batch_bytes_hold_picture (resource->content);
  if (id >= FIRST_PRINT_SETTINGS && id <= LAST_PRINT_SETTINGS)
    return !batch_bytes_hold_picture (resource->content);
  return !batch_block_is_opaque (resource->content);
}

GBytes *
batch_resources_clean (BatchBytes resources, BatchTurn turn, BatchNotes *notes)
{
  g_autoptr (GByteArray) kept = g_byte_array_new ();

  for (Resource resource; take_resource (&resources, &resource);)
    {
      if (is_no_loss (resource.id, turn))
        continue;
      if (!is_kept (&resource, turn))
        {
          *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
          continue;
        }
      g_byte_array_append (kept, resource.whole.data, (guint) resource.whole.size);
      batch_bytes_append (kept, 0, resource.whole.size % 2, FALSE);
    }
  return batch_bytes_keep (kept);
}

GBytes *
batch_resources_join (GBytes *resources, GBytes *iptc)
{
  g_autoptr (GByteArray) joined = g_byte_array_new ();

  if (iptc != NULL)
    {
      g_byte_array_append (joined, (const guint8 *) "8BIM", 4);
      batch_bytes_append (joined, IPTC, 2, FALSE);
      batch_bytes_append (joined, 0, 2, FALSE);
      batch_bytes_append (joined, g_bytes_get_size (iptc), 4, FALSE);
      batch_bytes_append_block (joined, iptc);
      batch_bytes_append (joined, 0, joined->len % 2, FALSE);
    }
  batch_bytes_append_block (joined, resources);
  return batch_bytes_keep (joined);
}

/* The preview and its description, the rasterized caption, and the records of the object itself. */
static gboolean
is_iptc_picture (guint64 record, guint64 number)
{
  return (record == 2 && ((number >= 200 && number <= 202) || number == 125))
         || (record >= 7 && record <= 9);
}

GBytes *
batch_iptc_clean (BatchBytes records, BatchNotes *notes)
{
  return batch_iptc_remove (records, is_iptc_picture, notes);
}

GBytes *
batch_iptc_remove (BatchBytes records, BatchIptcTest is_unwanted, BatchNotes *notes)
{
  g_autoptr (GByteArray) kept = g_byte_array_new ();

  for (guint64 at = 0; batch_bytes_have (&records, at, "\x1c");)
    {
      /* With its top bit set, the size is that of a longer size which follows. */
      guint64 size = batch_bytes_get (&records, at + 3, 2);
      guint size_bytes = size & 0x8000 ? MIN (size & 0x7fff, 8) : 0;
      guint64 start = at + 5 + size_bytes;

      size = size & 0x8000 ? batch_bytes_get (&records, at + 5, size_bytes) : size;
      if (!batch_bytes_cover (&records, start, size))
        {
          *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
          break;
        }
      if (!is_unwanted (records.data[at + 1], records.data[at + 2]))
        {
          if (batch_text_is_opaque ((BatchBytes){ records.data + start, size }))
            *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
          else
            g_byte_array_append (kept, records.data + at, (guint) (start + size - at));
        }
      at = start + size;
    }
  return batch_bytes_keep (kept);
}
