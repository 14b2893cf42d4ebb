/* Copying rows between the caller's memory and a staging buffer. */
#pragma once

#include "base/common.h"

/* Rows in host memory. */
typedef struct
{
  guint8 *pixels;
  gsize stride;
} LsRows;

/* On several threads, since one cannot keep up with the bus. */
void ls_copy_rows (LsRows to, LsRows from, gsize row_size, gsize rows, guint threads);
