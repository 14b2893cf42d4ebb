#include "formats/format.h"

#include "io/input.h"
#include "metadata/tiff-directory.h"
#include "text-grid/grid.h"

#include <errno.h>

enum
{
  ANY_COLOR = BATCH_HOLDS_GRAY | BATCH_HOLDS_COLOR,
  TAGS = BATCH_HOLDS_PROFILE | BATCH_HOLDS_EXIF,
  CAMERA_TAGS = TAGS | BATCH_HOLDS_ORIENTATION,
  RGBA_FRAMES = BATCH_HOLDS_COLOR | BATCH_HOLDS_ALPHA | BATCH_HOLDS_FRAMES,
  HEAD_BYTES = 64,
};

/* clang-format off */
static const BatchFormat formats[] = {
  { BATCH_JPEG, "JPEG", { "jpg", "jpeg", "jpe", "jfif" }, "jpegload_source",
    8, 65500, ANY_COLOR | CAMERA_TAGS, 90 },
  { BATCH_PNG, "PNG", { "png" }, "pngload_source",
    16, BATCH_MAX_SIDE, ANY_COLOR | BATCH_HOLDS_ALPHA | TAGS },
  { BATCH_TIFF, "TIFF", { "tif", "tiff" }, "tiffload_source",
    32, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY | RGBA_FRAMES | CAMERA_TAGS },
  { BATCH_WEBP, "WebP", { "webp" }, "webpload_source", 8, 16383, RGBA_FRAMES | TAGS, 90 },
  { BATCH_AVIF, "AVIF", { "avif" }, "heifload_source",
    12, 16384, BATCH_HOLDS_COLOR | BATCH_HOLDS_ALPHA | TAGS, 80 },
  { BATCH_HEIC, "HEIC", { "heic", "heif", "hif" }, "heifload_source",
    12, 16384, BATCH_HOLDS_COLOR | BATCH_HOLDS_ALPHA | TAGS, 60 },
  { BATCH_GIF, "GIF", { "gif" }, "gifload_source", 8, 65535, RGBA_FRAMES },
  { BATCH_PNM, "PNM", { "pnm" }, "ppmload_source", 16, BATCH_MAX_SIDE, ANY_COLOR },
  { BATCH_PPM, "PPM", { "ppm" }, NULL, 16, BATCH_MAX_SIDE, BATCH_HOLDS_COLOR },
  { BATCH_PGM, "PGM", { "pgm" }, NULL, 16, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY },
  { BATCH_PBM, "PBM", { "pbm" }, NULL, 1, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY, .substitute = "pgm" },
  /* libvips's own loader fills in a short file, and misreads bits that no spaces separate. */
  { BATCH_PLAIN_PNM, "PNM", { "pnm" }, "magickload_buffer" },
  { BATCH_PAM, "PAM", { "pam" }, "magickload_buffer", .substitute = "png" },
  { BATCH_BMP, "BMP", { "bmp" }, "magickload_buffer", .substitute = "png" },
  { BATCH_TEXT_GRID, "TXT", { "txt" }, NULL, 32, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY, .separator = ' ' },
  { BATCH_TEXT_GRID, "CSV", { "csv" }, NULL, 32, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY, .separator = ',' },
  { BATCH_TEXT_GRID, "TSV", { "tsv" }, NULL, 32, BATCH_MAX_SIDE, BATCH_HOLDS_GRAY, .separator = '\t' },
};
/* clang-format on */

const char *
batch_path_get_extension (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;
  const char *dot = strrchr (name, '.');

  return dot != NULL && dot != name && dot[1] != '\0' ? dot + 1 : NULL;
}

const BatchFormat *
batch_format_at (guint index)
{
  return index < G_N_ELEMENTS (formats) ? &formats[index] : NULL;
}

const BatchFormat *
batch_format_for_extension (const char *extension)
{
  for (gsize i = 0; extension != NULL && i < G_N_ELEMENTS (formats); i++)
    for (const char *const *known = formats[i].extensions; *known != NULL; known++)
      if (g_ascii_strcasecmp (extension, *known) == 0)
        return &formats[i];
  return NULL;
}

const BatchFormat *
batch_format_for_writing (const char *extension, GError **error)
{
  const BatchFormat *format = batch_format_for_extension (extension);
  if (format != NULL && format->bits > 0)
    return format;

  g_autoptr (GString) known = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].bits > 0)
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", formats[i].extensions[0]);
  batch_fail (error, BATCH_ERROR_USAGE, _ ("cannot write '%s' files; the formats are %s"),
              extension, known->str);
  return NULL;
}

static gboolean
has (const char *head, gsize offset, const char *magic)
{
  return memcmp (head + offset, magic, strlen (magic)) == 0;
}

/* Videos and some raw files use the same container, under other brands. */
static const BatchFormat *
match_brand (const char *head)
{
  static const char *const brands[] = { "heic", "heix", "heim", "heis", "hevc",
                                        "hevx", "hevm", "hevs", "mif1", "msf1" };

  if (has (head, 8, "avif") || has (head, 8, "avis"))
    return &formats[BATCH_AVIF];
  for (gsize i = 0; i < G_N_ELEMENTS (brands); i++)
    if (has (head, 8, brands[i]))
      return &formats[memmem (head, HEAD_BYTES, "avif", 4) != NULL ? BATCH_AVIF : BATCH_HEIC];
  return NULL;
}

/* The magic is so short that a text could begin with it. */
static const BatchFormat *
match_netpbm (const char *head)
{
  if (!g_ascii_isspace (head[2]) && head[2] != '#')
    return NULL;
  if (head[1] == '7' && head[2] == '\n')
    return &formats[BATCH_PAM];

  char next = head[2 + strspn (head + 2, " \t\r\n")];
  return head[1] >= '1' && head[1] <= '6' && (next == '#' || g_ascii_isdigit (next))
             ? &formats[head[1] >= '5' ? BATCH_PNM : BATCH_PLAIN_PNM]
             : NULL;
}

static const BatchFormat *
match (const char *head)
{
  BatchTiff tiff;

  if (has (head, 0, "\xff\xd8\xff"))
    return &formats[BATCH_JPEG];
  if (has (head, 0, "\x89PNG\r\n\x1a\n"))
    return &formats[BATCH_PNG];
  if (batch_tiff_open (&tiff, (BatchBytes){ (const guint8 *) head, HEAD_BYTES }))
    return &formats[BATCH_TIFF];
  if (has (head, 0, "RIFF") && has (head, 8, "WEBP"))
    return &formats[BATCH_WEBP];
  if (has (head, 0, "GIF87a") || has (head, 0, "GIF89a"))
    return &formats[BATCH_GIF];
  /* The second header's length, a small 32-bit number, follows the first header. */
  if (has (head, 0, "BM") && head[14] >= 12 && memcmp (head + 15, "\0\0", 3) == 0)
    return &formats[BATCH_BMP];
  if (has (head, 4, "ftyp"))
    return match_brand (head);
  return head[0] == 'P' ? match_netpbm (head) : NULL;
}

static gboolean
is_camera_raw (int fd)
{
  g_autoptr (GBytes) file = batch_input_map (fd, NULL);
  BatchTiff tiff;

  return file != NULL && batch_tiff_open (&tiff, batch_bytes_of (file))
         && batch_tiff_is_camera_raw (&tiff);
}

const BatchFormat *
batch_format_sniff (int fd, GError **error)
{
  char head[HEAD_BYTES + 1] = { 0 };
  gssize length = pread (fd, head, HEAD_BYTES, 0);
  const BatchFormat *format = match (head);

  if (length < 0)
    batch_fail_errno (error, errno, NULL);
  else if (length == 0)
    batch_fail (error, BATCH_ERROR_FAILED, _ ("the file is empty"));
  else if (format == NULL)
    batch_fail (error, BATCH_ERROR_FAILED,
                _ ("not a JPEG, PNG, TIFF, WebP, AVIF, HEIC, GIF, PNM or BMP image"));
  else if (format->id == BATCH_TIFF && is_camera_raw (fd))
    batch_fail (error, BATCH_ERROR_FAILED,
                _ ("this is a camera raw file; develop it to TIFF or JPEG first"));
  else
    return format;
  return NULL;
}

const BatchFormat *
batch_format_identify (int fd, const char *name, GError **error)
{
  const BatchFormat *named =
      batch_format_for_extension (name != NULL ? batch_path_get_extension (name) : NULL);
  g_autoptr (GError) failure = NULL;
  const BatchFormat *format = batch_format_sniff (fd, &failure);

  if (format != NULL)
    return format;
  if (named != NULL ? named->id == BATCH_TEXT_GRID : batch_grid_sniff (fd))
    return &formats[BATCH_TEXT_GRID];
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}
