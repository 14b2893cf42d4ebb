/* ICC profiles. */
#pragma once

#include "image/note.h"

/* Colors as ITU-T H.273 numbers them, with the chromaticities of those primaries. */
typedef struct
{
  int primaries, transfer;
  double red[2], green[2], blue[2], white[2];
} BatchColorTags;

/* 1 for gray, 3 for RGB, 4 for CMYK, and 0 for any other profile or a broken one. */
int batch_profile_count_channels (GBytes *profile);
/* Whether the profile says that samples are proportional to light. */
gboolean batch_profile_is_linear (GBytes *profile);
/* A profile that says what the tags say, or NULL if they mean sRGB or nothing. */
GBytes *batch_profile_from_tags (const BatchColorTags *tags, BatchNotes *notes);
