/* The metadata in TIFF files that libvips drops (EXIF) or cuts short (IPTC). */
#pragma once

#include "image/note.h"
#include "metadata/tiff-directory.h"

/* The file's descriptive, EXIF and GPS tags as a JPEG's EXIF block, or NULL if it has none. */
GBytes *batch_tiff_tags_get_exif (const BatchTiff *tiff, BatchNotes *notes);
GBytes *batch_tiff_tags_get_iptc (const BatchTiff *tiff);
/* Adds them to the first page of a finished file; either may be NULL. A failure leaves its cause in
 * errno. */
gboolean batch_tiff_tags_add (int fd, GBytes *exif, GBytes *iptc, BatchNotes *notes);
