/* All that travels with a picture but its colors. It is cleaned as it comes in: nothing here holds
 * a copy of the unfiltered picture, or points at one. */
#pragma once

#include "metadata/exif.h"
#include "metadata/xmp.h"

typedef struct
{
  int orientation; /* EXIF's, from 1 to 8 */
  BatchResolution resolution;
  BatchResolution jfif; /* a JPEG's own, which its EXIF may contradict */
  BatchExif *exif;
  /* Each of these may be NULL. */
  GBytes *exif_profile; /* an ICC profile among the tags */
  GBytes *xmp, *iptc;
  GBytes *resources;     /* Photoshop's */
  GBytes *jpeg_comments; /* each after its size, in two bytes */
  GBytes *png_chunks;    /* titles, authors and the like */
} BatchMetadata;

void batch_metadata_init (BatchMetadata *metadata);
void batch_metadata_clear (BatchMetadata *metadata);

/* Of each kind, the first block that is offered counts. An empty one is no offer. */
void batch_metadata_offer_xmp (BatchMetadata *metadata, BatchBytes packet, BatchNotes *notes);
/* Photoshop's resources, or bare IPTC records. */
void batch_metadata_offer_iptc (BatchMetadata *metadata, BatchBytes block, BatchNotes *notes);
/* TIFF's header may follow any of the prefixes that formats and phones put there. */
void batch_metadata_offer_exif (BatchMetadata *metadata, BatchBytes block, BatchNotes *notes);
void batch_metadata_offer_tiff_page (BatchMetadata *metadata, const BatchTiff *tiff, guint64 page,
                                     BatchNotes *notes);
/* Once all is offered: looks for a resolution in the blocks, if the format itself gave none. */
void batch_metadata_settle (BatchMetadata *metadata);

/* The day on which the picture was taken, as YYYYMMDD, or 0. */
int batch_metadata_get_date (const BatchMetadata *metadata);
/* Says that the pixels have been turned from this orientation, and are upright. */
void batch_metadata_turn (BatchMetadata *metadata, int orientation, BatchNotes *notes);
/* Says that the pixels have been resampled to this size. The resolution stays, as it does in GIMP.
 */
void batch_metadata_resize (BatchMetadata *metadata, int width, int height, BatchNotes *notes);
/* Keeps only the resolution. */
void batch_metadata_strip (BatchMetadata *metadata);
