/* Pixel memory that callers get from linseed_pixels_new(). */
#pragma once

#include "devices/gpu/gpu.h"

/* Pinned for the GPU if there is one and it can; else ordinary. */
gpointer ls_pixels_new (LsGpu *gpu, gsize size, GError **error);
/* Whether all these bytes are pinned for this GPU. */
gboolean ls_pixels_are_pinned (const LsGpu *gpu, const guint8 *pixels, gsize size);
