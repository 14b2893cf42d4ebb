/* The directories of a TIFF file or an EXIF block, for what libvips does not tell. */
#pragma once

#include "io/bytes.h"

/* With the string's own zero, what precedes the directories in an EXIF block. */
#define BATCH_EXIF_SIGNATURE "Exif\0"

enum
{
  BATCH_TAG_SUBFILE_TYPE = 254,
  BATCH_TAG_WIDTH = 256,
  BATCH_TAG_BITS_PER_SAMPLE = 258,
  BATCH_TAG_COMPRESSION = 259,
  BATCH_TAG_PHOTOMETRIC = 262,
  BATCH_TAG_CHANNELS = 277,
  BATCH_TAG_PLANES = 284,
  BATCH_TAG_SUBDIRECTORIES = 330,
  BATCH_TAG_EXTRA_CHANNELS = 338,
  BATCH_TAG_SAMPLE_FORMAT = 339,
  BATCH_TAG_IPTC = 33723,
  BATCH_TAG_EXIF = 34665,
  BATCH_TAG_GPS = 34853,
  BATCH_TAG_MAKER_NOTE = 37500,
  BATCH_TAG_INTEROPERABILITY = 40965,
  BATCH_TAG_DNG_VERSION = 50706,
};

typedef struct
{
  BatchBytes bytes;
  guint word;    /* bytes in an offset: 4, or 8 in a BigTIFF */
  guint64 first; /* the first directory's offset */
} BatchTiff;

typedef struct
{
  guint tag, type;
  guint unit;           /* bytes in one number; a fraction is two numbers */
  guint64 count;        /* of values */
  guint64 offset, size; /* of the values, which lie within the file unless size is 0 */
} BatchTiffEntry;

/* Whether the bytes begin as a TIFF does. */
gboolean batch_tiff_open (BatchTiff *tiff, BatchBytes bytes);
/* Bytes in a directory's count of entries, and in each entry. */
guint batch_tiff_get_count_size (const BatchTiff *tiff);
guint batch_tiff_get_entry_size (const BatchTiff *tiff);
guint64 batch_tiff_locate_entry (const BatchTiff *tiff, guint64 directory, guint64 index);
/* 0 if the directory is not whole. */
guint batch_tiff_count_entries (const BatchTiff *tiff, guint64 directory);
BatchTiffEntry batch_tiff_entry_at (const BatchTiff *tiff, guint64 directory, guint index);
/* The entry's size is 0 if there is none. */
BatchTiffEntry batch_tiff_find (const BatchTiff *tiff, guint64 directory, guint tag);
/* The tag's first number, or 0. */
guint64 batch_tiff_get_number (const BatchTiff *tiff, guint64 directory, guint tag);
guint64 batch_tiff_get_next (const BatchTiff *tiff, guint64 directory);

/* Most raw formats are TIFF files, of which libvips would read the thumbnail. */
gboolean batch_tiff_is_camera_raw (const BatchTiff *tiff);
/* Leaves out the thumbnails and pyramid levels at the end. 0 if a directory is missing. */
int batch_tiff_count_pages (const BatchTiff *tiff);
