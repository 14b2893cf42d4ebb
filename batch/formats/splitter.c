/* Only the containers are read here. A damaged picture is cut where it seems to end, and its
 * decoder then says what is wrong with it. */
#include "formats/splitter.h"

#include "io/bytes.h"
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"
#define JPEG_MAGIC "\xff\xd8\xff"

enum
{
  READ_BYTES = 1 << 18,
  MAX_HEADER_BYTES = 1 << 22,
  MAX_SEARCHED_BYTES = 1 << 27, /* more than a frame of 8K video */
};

enum
{
  MARKER_SOF0 = 0xc0,
  MARKER_SOF1 = 0xc1,
  MARKER_DHT = 0xc4,
  MARKER_DAC = 0xcc,
  MARKER_SOF15 = 0xcf,
  MARKER_RST0 = 0xd0,
  MARKER_RST7 = 0xd7,
  MARKER_SOI = 0xd8,
  MARKER_EOI = 0xd9,
  MARKER_SOS = 0xda,
  MARKER_APP1 = 0xe1,
  MARKER_APP2 = 0xe2,
  TAG_MP_ENTRIES = 0xb002,
};

struct BatchSplitter
{
  int pipe, cancel;
  guint8 *buffer;
  gsize capacity, start, end; /* the bytes from start to end have been read but not taken */
  gsize unwritten;            /* from here to start, they have been taken but not written */
  gboolean has_ended;
  int error; /* an errno */
  guint pictures;
  gboolean lost_frame; /* bytes that are no picture have taken the place of one */

  int file;      /* that takes the picture, or -1 */
  guint64 taken; /* of the picture */
  BatchRawFrame raw;
};

static void
flush (BatchSplitter *self)
{
  if (self->file >= 0
      && !batch_write_all (self->file, self->buffer + self->unwritten,
                           self->start - self->unwritten))
    {
      self->error = errno;
      self->has_ended = TRUE;
    }
  self->unwritten = self->start;
}

/* Returns FALSE if the wait is cancelled. */
static gboolean
await_pipe (const BatchSplitter *self)
{
  struct pollfd events[] = { { self->cancel, POLLIN }, { self->pipe, POLLIN } };

  TEMP_FAILURE_RETRY (poll (events, G_N_ELEMENTS (events), -1));
  return events[0].revents == 0;
}

/* Whether a look at the next byte would not wait. */
static gboolean
is_ready (const BatchSplitter *self)
{
  return self->end > self->start || self->has_ended
         || poll (&(struct pollfd){ self->pipe, POLLIN }, 1, 0) > 0;
}

/* All that has been read and not taken, which is at least count bytes unless the pipe has ended. */
static BatchBytes
peek (BatchSplitter *self, gsize count)
{
  while (self->end - self->start < count && !self->has_ended)
    {
      flush (self);
      memmove (self->buffer, self->buffer + self->start, self->end - self->start);
      self->end -= self->start;
      self->start = self->unwritten = 0;
      if (self->capacity < self->end + READ_BYTES)
        {
          self->capacity = 2 * self->end + READ_BYTES;
          self->buffer = g_realloc (self->buffer, self->capacity);
        }

      gssize size =
          await_pipe (self)
              ? TEMP_FAILURE_RETRY (read (self->pipe, self->buffer + self->end, READ_BYTES))
              : 0;

      self->error = size < 0 ? errno : self->error;
      self->has_ended |= size <= 0;
      self->end += MAX (size, 0);
    }
  return (BatchBytes){ self->buffer + self->start, self->end - self->start };
}

/* Moves bytes from the pipe to the file with one copy fewer, where the system can, and returns how
 * many. */
static gsize
pass_through (BatchSplitter *self, guint64 count)
{
  if (count < READ_BYTES || self->end > self->start || self->has_ended || self->file < 0
      || !await_pipe (self))
    return 0;
  flush (self);

  gssize size = splice (self->pipe, NULL, self->file, NULL, MIN (count, G_MAXINT), 0);
  return MAX (size, 0);
}

/* Adds so many bytes to the picture, or all that are left. */
static void
take (BatchSplitter *self, guint64 count)
{
  while (count > 0)
    {
      gsize size = pass_through (self, count);

      if (size == 0)
        {
          gsize available = peek (self, 1).size;

          size = MIN (available, count);
          self->start += size;
        }
      if (size == 0)
        return;
      self->taken += size;
      count -= size;
    }
}

/* Takes all that comes before this byte, and returns whether it came. */
static gboolean
take_until (BatchSplitter *self, guint8 byte)
{
  for (BatchBytes bytes; (bytes = peek (self, 1)).size > 0;)
    {
      const guint8 *found = memchr (bytes.data, byte, bytes.size);

      take (self, found != NULL ? (gsize) (found - bytes.data) : bytes.size);
      if (found != NULL)
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_at (BatchSplitter *self, gsize offset, const char *text)
{
  BatchBytes bytes = peek (self, offset + strlen (text));

  return batch_bytes_have (&bytes, offset, text);
}

static guint64
number_at (BatchSplitter *self, gsize offset, guint width, gboolean little_endian)
{
  BatchBytes bytes = peek (self, offset + width);

  bytes.little_endian = little_endian;
  return batch_bytes_get (&bytes, offset, width);
}

/* 0 past the end. */
static char
byte_at (BatchSplitter *self, gsize offset)
{
  return (char) number_at (self, offset, 1, FALSE);
}

static void
skip_spaces (BatchSplitter *self)
{
  while (g_ascii_isspace (byte_at (self, 0)))
    take (self, 1);
}

/* Netpbm --------------------------------------------------------------------------------------- */

static gboolean
starts_netpbm (BatchSplitter *self)
{
  return byte_at (self, 0) == 'P' && byte_at (self, 1) >= '4' && byte_at (self, 1) <= '7'
         && (g_ascii_isspace (byte_at (self, 2)) || byte_at (self, 2) == '#');
}

static gboolean
starts_frame (BatchSplitter *self)
{
  return has_at (self, 0, JPEG_MAGIC) || starts_netpbm (self) || has_at (self, 0, PNG_MAGIC);
}

/* Takes a word of the header, and the space after it. */
static char *
take_word (BatchSplitter *self)
{
  for (char c; (c = byte_at (self, 0)) == '#' || g_ascii_isspace (c); take (self, 1))
    if (c == '#')
      take_until (self, '\n');

  GString *word = g_string_new (NULL);

  for (char c; word->len < 32 && g_ascii_isgraph (c = byte_at (self, 0)) && c != '#';
       take (self, 1))
    g_string_append_c (word, c);
  if (byte_at (self, 0) == '#')
    take_until (self, '\n');
  take (self, 1);
  return g_string_free (word, FALSE);
}

static guint64
take_number (BatchSplitter *self)
{
  g_autofree char *word = take_word (self);

  return MIN (g_ascii_strtoull (word, NULL, 10), LINSEED_MAX_SIDE);
}

/* Samples can be any bytes. But if no picture follows them, and the opening of one like this lies
 * among them, this one was cut short there. */
static void
cut_at_intruder (BatchSplitter *self, const char *opening)
{
  guint64 end = self->taken;

  if (end > MAX_SEARCHED_BYTES
      || (is_ready (self) && (peek (self, 1).size == 0 || starts_frame (self))))
    return;
  flush (self);

  g_autoptr (GBytes) file = self->file >= 0 ? batch_input_map (self->file, NULL) : NULL;
  BatchBytes bytes = batch_bytes_of (file);
  const guint8 *found = end > 0 && bytes.size >= end
                            ? memmem (bytes.data + 1, end - 1, opening, strlen (opening))
                            : NULL;

  if (found == NULL)
    return;
  skip_spaces (self);
  self->taken =
      peek (self, 1).size == 0 || starts_frame (self) ? end : (guint64) (found - bytes.data);
}

static void
take_netpbm (BatchSplitter *self)
{
  static const char *const keys[] = { "WIDTH", "HEIGHT", "MAXVAL", "DEPTH" };
  char kind = byte_at (self, 1);
  guint64 values[] = { 0, 0, 1, kind == '6' ? 3 : 1 };

  gboolean is_from_windows = has_at (self, 2, "\r\n");

  take (self, 2);
  for (int i = 0; kind != '7' && i < (kind == '4' ? 2 : 3); i++)
    values[i] = take_number (self);
  while (kind == '7' && self->taken < READ_BYTES)
    {
      g_autofree char *word = take_word (self);

      if (*word == '\0' || g_str_equal (word, "ENDHDR"))
        break;
      for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
        if (g_str_equal (word, keys[i]))
          values[i] = take_number (self);
    }

  if (is_from_windows && byte_at (self, 0) == '\n')
    take (self, 1);
  if (kind == '6' && values[2] == 255 && !is_from_windows)
    self->raw = (BatchRawFrame){ (int) values[0], (int) values[1], self->taken };

  g_autofree char *opening =
      g_strdup_printf ("P%c\n%u %u\n", kind, (guint) values[0], (guint) values[1]);
  guint64 row =
      kind == '4' ? (values[0] + 7) / 8 : values[0] * values[3] * (values[2] > 255 ? 2 : 1);

  take (self, row * values[1]);
  cut_at_intruder (self, opening);
}

/* PNG ------------------------------------------------------------------------------------------ */

static void
take_png (BatchSplitter *self)
{
  take (self, strlen (PNG_MAGIC));
  for (gboolean last = FALSE; !last;)
    {
      for (gsize i = 4; i < 8; i++)
        if (!g_ascii_isalpha (byte_at (self, i)))
          return;
      last = has_at (self, 4, "IEND");
      take (self, 12 + number_at (self, 0, 4, FALSE));
    }
}

/* JPEG ----------------------------------------------------------------------------------------- */

typedef struct
{
  gsize size; /* up to the first scan; 0 if this is no JPEG */
  guint64 pixels;
  guint components;
  gboolean is_sequential;
  gboolean has_exif;
  gboolean is_secondary; /* it has the tags of a multi-picture file, but not the index */
  guint64 indexed_start, indexed_end; /* of the further pictures that the index lists */
  guint announced;                    /* further JPEGs that the XMP lists */
} JpegHeader;

/* CIPA DC-007: a TIFF directory, with 16 bytes for each picture. Offsets count from its start. */
static void
read_multi_picture_index (JpegHeader *header, BatchBytes tiff, gsize start)
{
  tiff.little_endian = batch_bytes_have (&tiff, 0, "II");
  guint64 directory = batch_bytes_get (&tiff, 4, 4);

  header->is_secondary = TRUE;
  for (guint64 i = 0; i < batch_bytes_get (&tiff, directory, 2); i++)
    {
      guint64 tag = directory + 2 + 12 * i;
      guint64 size = batch_bytes_get (&tiff, tag + 4, 4),
              list = batch_bytes_get (&tiff, tag + 8, 4);

      if (batch_bytes_get (&tiff, tag, 2) != TAG_MP_ENTRIES
          || !batch_bytes_cover (&tiff, list, size))
        continue;
      header->is_secondary = FALSE;
      for (guint64 entry = list + 16; entry + 16 <= list + size; entry += 16)
        {
          guint64 offset = start + batch_bytes_get (&tiff, entry + 8, 4);

          header->indexed_start = entry == list + 16 ? offset : MIN (header->indexed_start, offset);
          header->indexed_end =
              MAX (header->indexed_end, offset + batch_bytes_get (&tiff, entry + 4, 4));
        }
    }
}

/* Google's containers give the type of each item, the first being the picture itself. */
static guint
count_announced (BatchBytes xmp)
{
  static const char type[] = "image/jpeg";
  const guint8 *end = xmp.data + xmp.size, *at = memmem (xmp.data, xmp.size, ":Directory", 10);
  guint count = 0;

  while (at != NULL && (at = memmem (at + 1, end - at - 1, type, strlen (type))) != NULL)
    count++;
  return MAX (count, 1) - 1;
}

static void
read_segment (JpegHeader *header, guint8 marker, BatchBytes body, gsize offset)
{
  if (marker >= MARKER_SOF0 && marker <= MARKER_SOF15 && marker != MARKER_DHT
      && marker != MARKER_DAC)
    {
      header->pixels = batch_bytes_get (&body, 1, 2) * batch_bytes_get (&body, 3, 2);
      header->components = batch_bytes_get (&body, 5, 1);
      header->is_sequential = marker <= MARKER_SOF1;
    }
  else if (marker == MARKER_APP1 && batch_bytes_have (&body, 0, "Exif"))
    header->has_exif = TRUE;
  else if (marker == MARKER_APP1 && batch_bytes_have (&body, 0, "http://ns.adobe.com/xap/"))
    header->announced = count_announced (body);
  else if (marker == MARKER_APP2 && batch_bytes_have (&body, 0, "MPF") && body.size > 4)
    read_multi_picture_index (header, (BatchBytes){ body.data + 4, body.size - 4 }, offset + 4);
}

/* Takes nothing. */
static JpegHeader
peek_jpeg_header (BatchSplitter *self)
{
  JpegHeader header = { 0 };

  for (gsize at = 2;
       at < MAX_HEADER_BYTES && has_at (self, 0, JPEG_MAGIC) && has_at (self, at, "\xff");)
    {
      guint8 marker = byte_at (self, at + 1);

      if (marker == 0xff)
        {
          at++;
          continue;
        }
      if (marker == MARKER_SOS)
        {
          header.size = header.pixels > 0 ? at : 0;
          break;
        }

      gsize length = number_at (self, at + 2, 2, FALSE);
      BatchBytes bytes = peek (self, at + 2 + length);

      if (marker < MARKER_SOF0 || length < 2 || bytes.size < at + 2 + length)
        break;
      read_segment (&header, marker, (BatchBytes){ bytes.data + at + 4, length - 2 }, at + 4);
      at += 2 + length;
    }
  return header;
}

/* Up to the end marker or, since some phones write none, to what cannot be a part of the picture.
 */
static void
take_jpeg_scans (BatchSplitter *self, const JpegHeader *header)
{
  take (self, MAX (header->size, 2));
  for (gboolean in_last_scan = FALSE; take_until (self, 0xff);)
    {
      guint8 marker = byte_at (self, 1);

      if (marker == 0 || marker == 0xff || (marker >= MARKER_RST0 && marker <= MARKER_RST7))
        take (self, 1);
      else if (marker == MARKER_EOI)
        {
          take (self, 2);
          return;
        }
      else if (marker == MARKER_SOI || marker < MARKER_SOF0 || in_last_scan)
        return;
      else
        {
          in_last_scan = marker == MARKER_SOS && header->is_sequential
                         && number_at (self, 4, 1, FALSE) == header->components;
          take (self, 2 + number_at (self, 2, 2, FALSE));
        }
    }
}

/* A motion photo's clip is a row of MP4 boxes. */
static gboolean
take_clip (BatchSplitter *self)
{
  guint64 start = self->taken;

  if (!has_at (self, 4, "ftyp"))
    return FALSE;
  for (guint64 size; byte_at (self, 0) != '\xff'; take (self, size))
    {
      size = number_at (self, 0, 4, FALSE);
      size = size == 1 ? number_at (self, 8, 8, FALSE) : size;
      for (gsize i = 4; i < 8; i++)
        size = g_ascii_islower (byte_at (self, i)) ? size : 0;
      if (size < 8)
        break;
    }
  return self->taken > start;
}

/* Samsung's trailer is named blocks, which may be full-size pictures, and then their directory. */
static gboolean
take_samsung_trailer (BatchSplitter *self)
{
  guint64 name_length = number_at (self, 4, 4, TRUE);

  if (number_at (self, 0, 2, FALSE) != 0 || name_length < 4 || name_length > 64)
    return FALSE;
  for (gsize i = 0; i < name_length; i++)
    if (!g_ascii_isalnum (byte_at (self, 8 + i)) && byte_at (self, 8 + i) != '_')
      return FALSE;

  while (take_until (self, 'S') && !has_at (self, 0, "SEFH"))
    take (self, 1);
  while (take_until (self, 'S') && !has_at (self, 0, "SEFT"))
    take (self, 1);
  take (self, 4);
  return TRUE;
}

/* Whether a JPEG that starts here is a gain map or a preview of the first. An editor may have
 * dropped those and kept the list of them, so the list alone does not decide. */
static gboolean
is_attached (const BatchSplitter *self, const JpegHeader *first, const JpegHeader *next,
             gboolean is_amid_data)
{
  gboolean is_smaller = next->pixels < first->pixels;

  if (next->indexed_end > 0 || next->announced > 0)
    return FALSE;
  if (next->is_secondary || self->taken == first->indexed_start)
    return TRUE;
  if (self->taken < first->indexed_end || first->announced > 0)
    return is_smaller || !next->has_exif;
  return is_amid_data && is_smaller && !next->has_exif;
}

/* Takes what trails a JPEG, up to the next frame. */
static void
take_jpeg_trailer (BatchSplitter *self, JpegHeader *first)
{
  /* known_end is that of the last thing whose structure is known. */
  for (guint64 known_end = self->taken; peek (self, 1).size > 0;)
    {
      gboolean is_amid_data = self->taken > known_end;
      JpegHeader next = peek_jpeg_header (self);

      if (next.size > 0 && is_attached (self, first, &next, is_amid_data))
        {
          gboolean is_indexed = self->taken == first->indexed_start;

          first->announced -= first->announced > 0;
          take_jpeg_scans (self, &next);
          if (is_indexed)
            take (self, first->indexed_end - MIN (first->indexed_end, self->taken));
          if (is_indexed || !is_amid_data)
            known_end = self->taken;
        }
      else if (next.size > 0 || (!is_amid_data && starts_frame (self)))
        return;
      else if (!is_amid_data && (take_clip (self) || take_samsung_trailer (self)))
        known_end = self->taken;
      else if (is_amid_data && has_at (self, 0, "\xff\xd9")
               && (has_at (self, 2, JPEG_MAGIC)
                   || (self->pictures > 0 && peek (self, 3).size == 2)))
        {
          /* The end of a JPEG whose start was not seen. */
          self->lost_frame = TRUE;
          return;
        }
      else
        {
          take (self, 1);
          take_until (self, 0xff);
        }
    }
}

/* The stream ----------------------------------------------------------------------------------- */

/* BMP and WebP state their size, but not every writer's word can be relied on. */
static void
take_sized (BatchSplitter *self, guint64 size, const char *magic)
{
  take (self, MAX (size, 1));
  if (!has_at (self, 0, magic))
    take (self, G_MAXUINT64);
}

static void
take_picture (BatchSplitter *self)
{
  if (starts_netpbm (self))
    take_netpbm (self);
  else if (has_at (self, 0, JPEG_MAGIC))
    {
      JpegHeader header = peek_jpeg_header (self);

      take_jpeg_scans (self, &header);
      take_jpeg_trailer (self, &header);
    }
  else if (has_at (self, 0, PNG_MAGIC))
    take_png (self);
  else if (has_at (self, 0, "BM"))
    take_sized (self, number_at (self, 2, 4, TRUE), "BM");
  else if (has_at (self, 0, "RIFF"))
    take_sized (self, 8 + number_at (self, 4, 4, TRUE), "RIFF");
  else
    take (self, G_MAXUINT64);
}

/* Skips to the next picture, and returns whether there is one. Other bytes are a damaged frame,
 * unless they merely trail the only picture. */
static gboolean
skip_gap (BatchSplitter *self)
{
  skip_spaces (self);
  if (peek (self, 1).size == 0)
    return FALSE;
  if (self->lost_frame || starts_frame (self) || has_at (self, 0, "BM") || has_at (self, 0, "RIFF"))
    return TRUE;

  self->lost_frame = TRUE;
  while (self->pictures == 1 && peek (self, 1).size > 0 && !starts_frame (self))
    take (self, 1);
  return peek (self, 1).size > 0;
}

gboolean
batch_splitter_next (BatchSplitter *self, int file, GError **error)
{
  gboolean has_picture = self->pictures == 0 || skip_gap (self);

  if (has_picture && self->lost_frame)
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("the picture's start is damaged or missing"));
  if (has_picture)
    {
      flush (self);
      self->file = file;
      self->taken = 0;
      self->raw = (BatchRawFrame){ 0 };
      /* Overwriting the last frame saves the time that new pages would take. */
      if (file >= 0)
        lseek (file, 0, SEEK_SET);
      take_picture (self);
      flush (self);
      self->file = -1;
      self->pictures++;
      if (file >= 0 && self->error == 0 && ftruncate (file, (off_t) self->taken) != 0)
        self->error = errno;
    }
  return self->error == 0 ? has_picture : batch_fail_errno (error, self->error, NULL);
}

BatchRawFrame
batch_splitter_get_raw (const BatchSplitter *self)
{
  BatchRawFrame raw = self->raw;

  return raw.height > 0 && self->taken == raw.offset + (guint64) 3 * raw.width * raw.height
             ? raw
             : (BatchRawFrame){ 0 };
}

gboolean
batch_splitter_has_more (const BatchSplitter *self)
{
  struct pollfd event = { self->pipe, POLLIN };
  char byte;

  return self->end > self->start
         || (!self->has_ended && poll (&event, 1, 1000) > 0 && read (self->pipe, &byte, 1) > 0);
}

void
batch_splitter_cancel (BatchSplitter *self)
{
  eventfd_write (self->cancel, 1);
}

BatchSplitter *
batch_splitter_new (int fd)
{
  BatchSplitter *self = g_new (BatchSplitter, 1);

  *self = (BatchSplitter){ fd, eventfd (0, EFD_CLOEXEC), g_malloc (READ_BYTES), READ_BYTES,
                           .file = -1 };
  return self;
}

void
batch_splitter_free (BatchSplitter *self)
{
  close (self->cancel);
  g_free (self->buffer);
  g_free (self);
}

gboolean
batch_splitter_finds_several (int fd)
{
  g_autoptr (BatchSplitter) self = batch_splitter_new (fd);

  return lseek (fd, 0, SEEK_SET) == 0 && batch_splitter_next (self, -1, NULL) && skip_gap (self);
}
