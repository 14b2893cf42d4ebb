/* What gpu.cl and launch.c agree on. */
#pragma once

#include "brush-strokes/brush.h"

#define LS_ROWS_OF_A_THREAD 4

typedef struct
{
  LsStroke stroke;
  LsStrokeBounds bounds;
} LsBoundStroke;
