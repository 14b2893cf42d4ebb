/* The chunks of a PNG file that libvips drops (gamma), garbles (text) or does not see (frames,
 * and metadata after the pixels or in text). */
#pragma once

#include "formats/probe.h"

gboolean batch_png_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error);
void batch_png_append_xmp (GByteArray *chunks, GBytes *xmp);

/* libvips has libpng write eXIf both before and after the pixels, where PNG allows one. A sieve,
 * which starts zeroed, is given a file piece by piece and returns it without the repeat. */
typedef struct
{
  guint8 head[8]; /* the signature, or a chunk's length and type */
  guint head_size;
  guint64 rest; /* of the chunk */
  gboolean has_begun, has_exif, is_dropping;
} BatchPngSieve;

GBytes *batch_png_sift (BatchPngSieve *sieve, BatchBytes piece);
