/* A TIFF page's pixels, straight from libtiff. */
#pragma once

#include "formats/page.h"

#include <tiffio.h>

/* libtiff with its messages kept apart from those of other files. */
typedef struct
{
  TIFF *tiff;
  char *complaint; /* the first, or NULL */
  int number;      /* errno, as it was then */
} BatchLibtiff;

/* The descriptor stays the caller's. */
gboolean batch_libtiff_open (BatchLibtiff *libtiff, int fd, const char *mode);
void batch_libtiff_clear (BatchLibtiff *libtiff);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (BatchLibtiff, batch_libtiff_clear)

/* Gives the page its image, and says how its samples are to be read. */
gboolean batch_tiff_decode (BatchSource *source, const BatchTiff *file, guint64 directory,
                            BatchPage *page, GError **error);
