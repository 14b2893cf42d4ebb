/* The file formats, and what each can hold. */
#pragma once

#include "image/limits.h"
#include "io/message.h"

typedef enum
{
  BATCH_JPEG,
  BATCH_PNG,
  BATCH_TIFF,
  BATCH_WEBP,
  BATCH_AVIF,
  BATCH_HEIC,
  BATCH_GIF,
  BATCH_PNM,
  BATCH_PPM,
  BATCH_PGM,
  BATCH_PBM,
  BATCH_PLAIN_PNM, /* text or single bits, as read */
  BATCH_PAM,
  BATCH_BMP,
  BATCH_TEXT_GRID, /* rows of numbers, as text */
} BatchFormatId;

/* As libvips writes the format. */
typedef enum
{
  BATCH_HOLDS_GRAY = 1 << 0,
  BATCH_HOLDS_COLOR = 1 << 1,
  BATCH_HOLDS_ALPHA = 1 << 2,
  BATCH_HOLDS_FRAMES = 1 << 3,
  BATCH_HOLDS_PROFILE = 1 << 4,
  BATCH_HOLDS_EXIF = 1 << 5,        /* and XMP */
  BATCH_HOLDS_ORIENTATION = 1 << 6, /* in a tag that viewers obey */
} BatchHolds;

typedef struct
{
  BatchFormatId id;
  const char *name;
  const char *extensions[5];
  const char *loader;
  int bits; /* of the deepest sample that is written; 0 if the format is only read */
  int max_side;
  guint holds;            /* BatchHolds */
  guint quality;          /* the default */
  const char *substitute; /* the extension that results get when no format is asked for */
  char separator;         /* between the numbers of a text grid */
} BatchFormat;

/* What follows the last dot of the file's name, or NULL. */
const char *batch_path_get_extension (const char *path);

/* NULL past the last one. */
const BatchFormat *batch_format_at (guint index);
/* extension may be NULL. */
const BatchFormat *batch_format_for_extension (const char *extension);
const BatchFormat *batch_format_for_writing (const char *extension, GError **error);
/* Knows an image's format by the file's content. */
const BatchFormat *batch_format_sniff (int fd, GError **error);
/* The same, but a file that is no image may be a text grid: by its name's extension or, if that is
 * not a known one, by starting with a number. name may be NULL. */
const BatchFormat *batch_format_identify (int fd, const char *name, GError **error);
/* For a file that has none of our formats: the name of its format if it is a picture all the same,
 * such as "JPEG 2000" or "camera raw", or NULL. name may be NULL. */
const char *batch_format_name_unread (int fd, const char *name);

/* format may be NULL. */
static inline gboolean
batch_format_is_text_grid (const BatchFormat *format)
{
  return format != NULL && format->separator != '\0';
}
