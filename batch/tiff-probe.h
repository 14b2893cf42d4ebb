/* The kinds of TIFF file that libvips misreads, and the ways round. */
#pragma once

#include "probe.h"

/* A number for libvips to see in place of the file's. */
typedef struct
{
  guint64 offset;
  guint8 bytes[8];
  guint size;
} BatchPatch;

gboolean batch_tiff_probe (BatchProbe *probe, const BatchBytes *bytes, GError **error);
