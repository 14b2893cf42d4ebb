/* Numbers in a file's bytes. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *data;
  gsize size;
  gboolean little_endian;
} BatchBytes;

static inline gboolean
batch_bytes_cover (const BatchBytes *bytes, guint64 offset, guint64 count)
{
  return offset <= bytes->size && count <= bytes->size - offset;
}

/* An unsigned number of up to 8 bytes; 0 past the end. */
static inline guint64
batch_bytes_get (const BatchBytes *bytes, guint64 offset, guint width)
{
  guint64 number = 0;

  for (guint i = 0; i < width && batch_bytes_cover (bytes, offset, width); i++)
    number = number << 8 | bytes->data[offset + (bytes->little_endian ? width - 1 - i : i)];
  return number;
}

static inline gboolean
batch_bytes_have (const BatchBytes *bytes, guint64 offset, const char *text)
{
  return batch_bytes_cover (bytes, offset, strlen (text))
         && memcmp (bytes->data + offset, text, strlen (text)) == 0;
}

/* No bytes for NULL. */
static inline BatchBytes
batch_bytes_of (GBytes *block)
{
  gsize size = 0;
  const void *data = block != NULL ? g_bytes_get_data (block, &size) : NULL;

  return (BatchBytes){ data != NULL ? data : "", size };
}

static inline void
batch_bytes_put (guint8 *place, guint64 number, guint width, gboolean little_endian)
{
  for (guint i = 0; i < width; i++)
    place[little_endian ? i : width - 1 - i] = (guint8) (number >> 8 * i);
}

static inline void
batch_bytes_append (GByteArray *array, guint64 number, guint width, gboolean little_endian)
{
  guint8 bytes[8];
  batch_bytes_put (bytes, number, width, little_endian);
  g_byte_array_append (array, bytes, width);
}

/* block may be NULL. */
static inline void
batch_bytes_append_block (GByteArray *array, GBytes *block)
{
  BatchBytes bytes = batch_bytes_of (block);
  g_byte_array_append (array, bytes.data, (guint) bytes.size);
}

/* A copy, or NULL if the array is empty. */
static inline GBytes *
batch_bytes_keep (const GByteArray *array)
{
  return array->len > 0 ? g_bytes_new (array->data, array->len) : NULL;
}
