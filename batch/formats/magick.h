/* Rewrites in memory the files that libvips would misread through ImageMagick. */
#pragma once

#include "formats/format.h"

/* May replace the file. Sets white to the sample that then means white, if that is not the largest.
 */
gboolean batch_magick_prepare (const BatchFormat *format, GBytes **file, guint *white,
                               GError **error);
