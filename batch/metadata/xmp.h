#pragma once

#include "image/note.h"
#include "io/bytes.h"
#include "metadata/resolution.h"

/* What has become of the pixels, which makes some properties untrue. */
typedef enum
{
  BATCH_TURN_NONE,
  BATCH_TURN_UPRIGHT,
  BATCH_TURN_SIDEWAYS, /* upright, and width and height have changed places */
} BatchTurn;

/* The packet without pictures, and without announcements of what is not carried over. One that has
 * none of these keeps its bytes. NULL if it cannot be read. */
GBytes *batch_xmp_clean (BatchBytes packet, BatchTurn turn, BatchNotes *notes);
/* Whether a property, by its namespace and its name, is to go. */
typedef gboolean (*BatchXmpTest) (const char *space, const char *name);
/* The packet, which may be empty, without such properties. */
GBytes *batch_xmp_remove (BatchBytes packet, BatchXmpTest is_unwanted, BatchNotes *notes);
BatchResolution batch_xmp_get_resolution (BatchBytes packet);
/* When the picture was taken, as text that begins with the year; NULL if it does not say. */
char *batch_xmp_get_date (BatchBytes packet);
