/* A JPEG's pixels, straight from libjpeg.
 *
 * libvips either fills in damage or refuses every file that draws a warning, harmless ones from
 * phones included, and it never looks at what is left after the last row, where a run of lost bytes
 * often shows. */
#pragma once

#include "image/chain.h"

typedef struct BatchJpeg BatchJpeg;

BatchJpeg *batch_jpeg_open (int fd, GError **error);
/* The pixels under libvips's header for the same file. The decoder must outlive them. */
VipsImage *batch_jpeg_decode (BatchJpeg *jpeg, VipsImage *header);
/* Why the pixels could not be read, or NULL. */
const GError *batch_jpeg_get_error (const BatchJpeg *jpeg);
void batch_jpeg_free (BatchJpeg *jpeg);
