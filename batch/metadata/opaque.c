#include "metadata/opaque.h"

enum
{
  MIN_ENCODED_RUN = 200,
  /* Encoders break their lines at 60 characters or more; few words are as long as this. */
  MIN_ENCODED_LINE = 40,
  /* A rule of dashes is no code. */
  MIN_ENCODED_VARIETY = 8,
};

static gboolean
has_signature (const BatchBytes *bytes, gsize at)
{
  switch (bytes->data[at])
    {
    case 0xd8:
      /* Some cameras disguise a JPEG by its first byte. */
      return batch_bytes_have (bytes, at, "\xd8\xff\xdb")
             || batch_bytes_have (bytes, at, "\xd8\xff\xc4")
             || batch_bytes_have (bytes, at, "\xd8\xff\xc0")
             || batch_bytes_have (bytes, at, "\xd8\xff\xe0")
             || batch_bytes_have (bytes, at, "\xd8\xff\xe1")
             || batch_bytes_have (bytes, at, "\xd8\xff\xee");
    case 0x89:
      return batch_bytes_have (bytes, at, "\x89PNG\r\n");
    case 'R':
      return batch_bytes_have (bytes, at, "RIFF") && batch_bytes_have (bytes, at + 8, "WEBPVP8");
    default:
      return FALSE;
    }
}

static gboolean
has_encoded_run (const BatchBytes *bytes)
{
  gsize run = 0, line = 0, variety = 0;
  gsize run_number = 1, last_seen[128] = { 0 };

  for (gsize at = 0; at < bytes->size; at++)
    {
      guint8 byte = bytes->data[at];

      /* The zeros of UTF-16 do not count. */
      if (byte == 0)
        continue;
      if (g_ascii_isalnum (byte) || strchr ("+/=%-_\\", byte) != NULL)
        {
          variety += last_seen[byte] != run_number;
          last_seen[byte] = run_number;
          line++;
          if (++run >= MIN_ENCODED_RUN && variety >= MIN_ENCODED_VARIETY)
            return TRUE;
          continue;
        }
      if (!g_ascii_isspace (byte) || (line > 0 && line < MIN_ENCODED_LINE))
        {
          run = variety = 0;
          run_number++;
        }
      line = 0;
    }
  return FALSE;
}

gboolean
batch_bytes_hold_picture (BatchBytes bytes)
{
  for (gsize at = 0; at < bytes.size; at++)
    if (has_signature (&bytes, at))
      return TRUE;
  return has_encoded_run (&bytes);
}

static gsize
measure_without_padding (const BatchBytes *bytes)
{
  gsize size = bytes->size;

  while (size > 0 && bytes->data[size - 1] == 0)
    size--;
  return size;
}

gboolean
batch_text_is_opaque (BatchBytes text)
{
  gsize size = measure_without_padding (&text), controls = 0;

  /* A tenth of compressed data is control characters. Japanese text may have escapes. */
  for (gsize at = 0; at < size; at++)
    controls += text.data[at] < ' ' && !g_ascii_isspace (text.data[at]) && text.data[at] != 0
                && text.data[at] != '\033';
  return batch_bytes_hold_picture (text) || (size > BATCH_MAX_OPAQUE_BYTES && controls > size / 50);
}

gboolean
batch_block_is_opaque (BatchBytes block)
{
  gsize size = measure_without_padding (&block);

  return batch_text_is_opaque (block)
         || (size > BATCH_MAX_OPAQUE_BYTES
             && !g_utf8_validate_len ((const char *) block.data, size, NULL));
}
