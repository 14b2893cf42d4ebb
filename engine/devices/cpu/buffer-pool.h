/* Host memory that one job leaves to the next. A fresh page costs a fault that takes as long as
 * blurring it, and threads queue for those faults. */
#pragma once

#include "base/common.h"

/* As ls_allocate(). Pooled buffers of other sizes are freed first, so they never add to a job's
 * peak. */
guint8 *ls_buffer_pool_take (guint64 size, GError **error);
/* Takes NULL too. */
void ls_buffer_pool_give (guint8 *memory);
