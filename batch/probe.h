/* What a file's container says and libvips passes over in silence. */
#pragma once

#include "format.h"
#include "note.h"

typedef struct
{
  int pages; /* to load; -1 for all */
  gboolean lossless_webp;
  char *odd_samples;  /* words for a kind of sample that libvips may not read, or NULL */
  GBytes *png_colors; /* the chunks that describe a PNG's colors without a profile, or NULL */
  GBytes *profile;    /* made from a HEIF file's color tags, or NULL */
  BatchNotes notes;
} BatchProbe;

/* Fails for a file of which libvips would read only a part. */
gboolean batch_probe (BatchProbe *probe, const BatchFormat *format, GBytes *file, GError **error);
void batch_probe_clear (BatchProbe *probe);
