/* libvips itself: its start, its errors and an image's fields. */
#pragma once

#include "io/bytes.h"
#include "io/message.h"

#include <vips/vips.h>

gboolean batch_libvips_start (GError **error);
/* Sets the error to "WHAT (libvips's words)" and returns FALSE. */
gboolean batch_libvips_fail (GError **error, const char *what);

int batch_image_get_int (VipsImage *image, const char *name, int otherwise);
/* A copy of the profile that a loader found, or NULL. */
GBytes *batch_image_get_profile (VipsImage *image);
/* Does nothing with no bytes. */
void batch_image_set_profile (VipsImage *image, BatchBytes profile);
