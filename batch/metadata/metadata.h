/* Which metadata goes into the output. */
#pragma once

#include "formats/format.h"
#include "image/chain.h"
#include "image/note.h"

/* Removes all but the color profile and an animation's timing. */
void batch_metadata_strip (VipsImage *image);
/* Removes every copy of the unfiltered picture and whatever points at one, and puts the rest in the
 * form that the format's saver expects. */
void batch_metadata_clean (VipsImage *image, const BatchFormat *format, BatchNotes *notes);
