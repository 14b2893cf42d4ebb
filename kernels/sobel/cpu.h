/* The processor's two ways to find edges. */
#pragma once

#include "common/cpu/rows.h"
#include "sobel/formulas.h"

#define ls_sobel_integers LS_CPU (ls_sobel_integers)

/* Whether the result is just the gradient's length. */
LS_INLINE bool
ls_sobel_is_plain (const LsSobel *settings)
{
  return settings->direction == LS_SOBEL_BOTH && settings->gain == 1 && !settings->invert;
}

/* Writes rows from the top of the tile for as long as they are integers, opaque and need no
 * conversion. Returns how many it wrote. */
int ls_sobel_integers (const LsWork *work, LsRect tile);
