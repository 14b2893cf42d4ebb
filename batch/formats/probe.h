/* What a file's container says and libvips passes over in silence. */
#pragma once

#include "formats/format.h"
#include "image/note.h"
#include "io/bytes.h"

/* A number for libvips to see in place of the file's. */
typedef struct
{
  guint64 offset;
  guint8 bytes[8];
  guint size;
} BatchPatch;

typedef struct
{
  int pages; /* to load; -1 for all */
  gboolean lossless_webp;
  gboolean premultiplied;
  gboolean is_gray;           /* however many channels it has */
  gboolean lacks_alpha;       /* the channel after the colors is something else */
  gboolean png_colors_matter; /* png_colors are far from sRGB */
  guint white;                /* the sample that means white, or 0 if libvips knows */
  BatchNotes notes;

  /* Each of these may be NULL. */
  char *unusual_samples;     /* words for a kind of sample that libvips may not read */
  GArray *patches;           /* of BatchPatch */
  GBytes *png_colors;        /* the chunks that describe a PNG's colors without a profile */
  GBytes *png_texts;         /* its titles, authors and comments, as chunks */
  GBytes *jpeg_comments;     /* as segments */
  GBytes *profile;           /* made from a HEIF file's color tags */
  GBytes *exif, *iptc, *xmp; /* where libvips would miss them */
} BatchProbe;

/* Fails for a file of which libvips would read only a part. */
gboolean batch_probe (BatchProbe *probe, const BatchFormat *format, GBytes *file, GError **error);
void batch_probe_clear (BatchProbe *probe);
