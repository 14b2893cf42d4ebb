#pragma once

#include "metadata/exif.h"

/* The tags as a block that begins with TIFF's header, or NULL if there are none. The largest are
 * removed until it fits. */
GBytes *batch_exif_write_block (BatchExif *exif, gsize max_size, BatchNotes *notes);
/* Adds each page's tags to a finished TIFF file. A failure leaves its cause in errno. */
gboolean batch_exif_add_to_tiff (const GPtrArray *pages, int fd, BatchNotes *notes);
