/* libvips itself: its start, its modules, its errors and an image's metadata. */
#pragma once

#include "io/message.h"

#include <vips/vips.h>

#define BATCH_META_HEIF_BITS "heif-bitdepth"

gboolean batch_libvips_start (GError **error);
/* Loads the module, if any, that holds this loader and its format's saver. loader may be NULL. */
gboolean batch_libvips_need (const char *loader, GError **error);
/* Sets the error to "WHAT (libvips's words)" and returns FALSE. */
gboolean batch_libvips_fail (GError **error, const char *what);

int batch_image_get_int (VipsImage *image, const char *name, int otherwise);
gboolean batch_image_has_profile (VipsImage *image);
/* A copy of the metadata block of this name, or NULL. */
GBytes *batch_image_get_block (VipsImage *image, const char *name);
/* A size of 0 removes the block. */
void batch_image_set_block (VipsImage *image, const char *name, const void *data, gsize size);
