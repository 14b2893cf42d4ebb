/* With ImageMagick 7, libvips takes the low byte of each 16-bit sample of a shallow picture, which
 * is right only for those that had 8 bits in the file. */
#include "formats/magick.h"

#include "io/bytes.h"

#include <errno.h>

/* Puts text in place of the bytes from start to end. */
static gboolean
splice (GBytes **file, gsize start, gsize end, const void *text, gsize length, GError **error)
{
  BatchBytes old = batch_bytes_of (*file);
  gsize size = start + length + old.size - end;
  guint8 *data = g_try_malloc (size);

  if (data == NULL)
    return batch_fail_errno (error, ENOMEM, NULL);
  memcpy (data, old.data, start);
  memcpy (data + start, text, length);
  memcpy (data + start + length, old.data + end, old.size - end);
  g_bytes_unref (*file);
  *file = g_bytes_new_take (data, size);
  return TRUE;
}

/* ImageMagick takes a text that ends with its last number for one that ends early. */
static gboolean
end_last_line (GBytes **file, GError **error)
{
  BatchBytes bytes = batch_bytes_of (*file);

  return batch_bytes_have (&bytes, 0, "P4") || batch_bytes_have (&bytes, bytes.size - 1, "\n")
         || splice (file, bytes.size, bytes.size, "\n", 1, error);
}

/* ImageMagick is told that the samples fill their bytes, so it leaves the scaling to us. It would
 * not scale a PAM whose white has its top bit set. */
static gboolean
take_white (GBytes **file, guint *white, GError **error)
{
  static const char pattern[] = "(?(DEFINE)(?<gap>(?:\\s|#[^\\n]*+)++))"
                                "\\A(?:P[23](?&gap)\\d+(?&gap)\\d+"
                                "|P7(?:(?&gap)(?!(?i)MAXVAL|ENDHDR)[^\\n]++)*+(?&gap)(?i)MAXVAL)"
                                "(?&gap)(\\d++)";
  g_autoptr (GRegex) header = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  BatchBytes bytes = batch_bytes_of (*file);
  gssize searched = (gssize) MIN (bytes.size, 1 << 20);
  int start, end;

  if (!g_regex_match_full (header, (const char *) bytes.data, searched, 0, 0, &match, NULL))
    return TRUE;

  g_autofree char *digits = g_match_info_fetch (match, 2);
  guint64 number = g_ascii_strtoull (digits, NULL, 10);
  const char *full = number > G_MAXUINT8 ? "65535" : "255";

  if (number <= 1 || number == G_MAXUINT8 || number >= G_MAXUINT16)
    return TRUE;
  *white = (guint) number;
  g_match_info_fetch_pos (match, 2, &start, &end);
  return splice (file, start, end, full, strlen (full), error);
}

/* Places in a BMP file. */
enum
{
  FILE_SIZE = 2,
  PIXELS_START = 10,
  HEADER_SIZE = 14,
  WIDTH = 18,
  HEIGHT = 22,
  PIXEL_BITS = 28,
  COMPRESSION = 30,
  PIXELS_SIZE = 34,
  MASKS = 54,
};

static const guint32 byte_masks[4] = { 0xff0000, 0xff00, 0xff, 0xff000000 };

/* Returns how many masks the file holds, or -1 if it has no channel to widen. */
static int
read_masks (const BatchBytes *bmp, guint32 masks[4])
{
  enum
  {
    PLAIN = 0,
    MASKED = 3,
  };
  guint64 header = batch_bytes_get (bmp, HEADER_SIZE, 4);
  guint64 bits = batch_bytes_get (bmp, PIXEL_BITS, 2);
  guint64 compression = batch_bytes_get (bmp, COMPRESSION, 4);
  int count = header >= 56 ? 4 : header >= 52 || compression == MASKED ? 3 : 0;
  gboolean has_odd_channel = FALSE;

  if (header < 40 || !batch_bytes_cover (bmp, MASKS, 4 * (guint64) count)
      || !(compression == MASKED ? bits == 16 || bits == 32 : compression == PLAIN && bits == 16))
    return -1;
  for (int c = 0; c < 4; c++)
    {
      masks[c] = compression == PLAIN ? (c < 3 ? 0x7c00U >> 5 * c : 0)
                 : c < count          ? (guint32) batch_bytes_get (bmp, MASKS + 4 * c, 4)
                                      : 0;
      has_odd_channel |= masks[c] != 0 && __builtin_popcount (masks[c]) != 8;
    }
  return has_odd_channel ? count : -1;
}

static guint32
widen_pixel (guint64 pixel, const guint32 masks[4])
{
  guint32 wide = 0;

  for (int c = 0; c < 4; c++)
    if (masks[c] != 0)
      wide |= (guint32) (((pixel & masks[c]) * 255 + masks[c] / 2) / masks[c])
              << __builtin_ctz (byte_masks[c]);
  return wide;
}

/* The wider pixels go after the file's end, so that its profile stays where it is. */
static gboolean
widen_bmp (GBytes **file, GError **error)
{
  BatchBytes bmp = batch_bytes_of (*file);
  guint32 masks[4];

  bmp.little_endian = TRUE;
  int count = read_masks (&bmp, masks);
  guint64 width = batch_bytes_get (&bmp, WIDTH, 4);
  guint64 height = ABS ((gint64) (gint32) batch_bytes_get (&bmp, HEIGHT, 4));
  guint step = (guint) batch_bytes_get (&bmp, PIXEL_BITS, 2) / 8;
  guint64 stride = (width * step + 3) / 4 * 4, start = batch_bytes_get (&bmp, PIXELS_START, 4);

  if (count < 0 || MAX (width, height) > BATCH_MAX_SIDE)
    return TRUE;
  if (!batch_bytes_cover (&bmp, start, stride * height))
    return batch_fail_cut (error);

  guint64 size = bmp.size + 4 * width * height;
  guint8 *wide = size <= G_MAXUINT32 ? g_try_malloc (size) : NULL;

  if (wide == NULL)
    return batch_fail_errno (error, ENOMEM, NULL);
  memcpy (wide, bmp.data, bmp.size);
  batch_bytes_put (wide + FILE_SIZE, size, 4, TRUE);
  batch_bytes_put (wide + PIXELS_START, bmp.size, 4, TRUE);
  batch_bytes_put (wide + PIXEL_BITS, 32, 2, TRUE);
  batch_bytes_put (wide + PIXELS_SIZE, size - bmp.size, 4, TRUE);
  for (gsize c = 0; c < (gsize) count; c++)
    batch_bytes_put (wide + MASKS + 4 * c, masks[c] != 0 ? byte_masks[c] : 0, 4, TRUE);

  guint8 *next = wide + bmp.size;

  for (guint64 y = 0; y < height; y++)
    for (guint64 x = 0; x < width; x++, next += 4)
      batch_bytes_put (
          next, widen_pixel (batch_bytes_get (&bmp, start + y * stride + x * step, step), masks), 4,
          TRUE);
  g_bytes_unref (*file);
  *file = g_bytes_new_take (wide, size);
  return TRUE;
}

gboolean
batch_magick_prepare (const BatchFormat *format, GBytes **file, guint *white, GError **error)
{
  switch (format->id)
    {
    case BATCH_PLAIN_PNM:
      return end_last_line (file, error) && take_white (file, white, error);
    case BATCH_PAM:
      return take_white (file, white, error);
    case BATCH_BMP:
      return widen_bmp (file, error);
    default:
      return TRUE;
    }
}
