/* A camera maker's own notes, in EXIF: a directory, usually, with offsets of its own. */
#pragma once

#include "metadata/tiff-directory.h"

typedef enum
{
  BATCH_MAKER_NOTE_UNSAFE,  /* not understood, or it could hold a picture */
  BATCH_MAKER_NOTE_MOVABLE, /* it reads the same anywhere */
  BATCH_MAKER_NOTE_FIXED,   /* it needs its offset in the block, and the block's byte order */
} BatchMakerNote;

BatchMakerNote batch_maker_note_judge (const BatchTiff *tiff, const BatchTiffEntry *entry);
