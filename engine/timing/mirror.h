#pragma once

#include "base/image.h"

/* The source at another size, in memory. It is never scaled, so that the grain, on which some
 * filters' speed depends, stays the same. */
LinseedImage *ls_crop_or_mirror (LinseedImage *source, int width, int height, GError **error);
