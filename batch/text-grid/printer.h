/* Pixels as the numbers of a text grid. */
#pragma once

#include "image/chain.h"

#define BATCH_MAX_DECIMALS 8

/* Writes float pixels, with -1 decimals for as few as will do. Fails if the image does, or with the
 * errno of a write in write_error. */
gboolean batch_grid_save (VipsImage *image, int fd, char separator, int decimals, int *write_error);
