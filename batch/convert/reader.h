/* An input file as pixels that the engine takes. */
#pragma once

#include "formats/jpeg.h"
#include "formats/probe.h"

typedef struct
{
  const BatchFormat *format;
  /* The frames one below another, with the file's metadata. Rows can be read once, in order. */
  VipsImage *image;
  int width, height, frames; /* the size is one frame's, as stored */
  int orientation;           /* EXIF's, from 1 to 8 */
  LinseedSample sample;
  LinseedLight light;
  VipsBandFormat stored; /* the file's own samples, if they had to become float */
  BatchProbe probe;
  BatchNotes notes;

  GBytes *file;
  VipsImage *loaded;
  BatchJpeg *jpeg;
} BatchReader;

/* Reads the header. Damage further on shows when the rows are read. The name helps to tell a text
 * grid with a fault from a file that is none. */
BatchReader *batch_reader_open (int fd, const char *name, GError **error);
/* Says why rows could not be read, and returns FALSE. */
gboolean batch_reader_fail (const BatchReader *reader, GError **error);
/* Copies pixels out of the reader's image, or out of one made from it. */
gboolean batch_reader_copy (const BatchReader *reader, VipsImage *image, VipsRect rect,
                            guint8 *pixels, gsize stride, GError **error);
/* Decodes the whole image, after which rows can be read in any order. */
gboolean batch_reader_hold (BatchReader *reader, GError **error);
void batch_reader_free (BatchReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (BatchReader, batch_reader_free)
