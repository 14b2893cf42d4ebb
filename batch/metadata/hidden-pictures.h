/* Metadata that could carry the unfiltered picture. Nothing that these tests catch is passed on. */
#pragma once

#include "io/bytes.h"

/* Too few bytes for a picture in which anything can be recognized. */
#define BATCH_MAX_OPAQUE_BYTES 256

/* Whether a picture's signature is among the bytes, or a long run of base64 or hexadecimal, or they
 * are plain text of which a long stretch does not read as words. */
gboolean batch_bytes_hold_picture (BatchBytes bytes);
/* The same, or what should be text in some encoding is a large block of something else. */
gboolean batch_text_is_opaque (BatchBytes text);
/* The same for bytes of no known kind, which pass only if they are few or are UTF-8. */
gboolean batch_block_is_opaque (BatchBytes block);
