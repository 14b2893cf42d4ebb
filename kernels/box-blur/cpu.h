/* What the processor's routines share. They make both means in one pass, a row at a time: a plane
 * between the two would cost more than all the arithmetic. */
#pragma once

#include "box-blur/formulas.h"
#include "cpu/rows.h"

#define ls_box_takes_bytes LS_CPU (ls_box_takes_bytes)
#define ls_box_blur_bytes LS_CPU (ls_box_blur_bytes)

/* The columns of the picture that a tile's windows cover. */
LS_INLINE LsSpan
ls_box_columns (const LsPlane *plane, LsRect tile, int radius)
{
  int x = ls_max (tile.x - radius, 0);

  return (LsSpan){ x, 0, ls_min (tile.x + tile.width + radius, plane->layout.width) - x };
}

/* For 8-bit samples that need no conversion, and no more scratch than the general routine. */
bool ls_box_takes_bytes (const LsWork *work, LsRect tile);
void ls_box_blur_bytes (const LsWork *work, LsRect tile, void *scratch);

/* Lane LS_LANES and those after it are zeros. */
#define LS_EARLIER(i, by) ((i) < (by) ? LS_LANES + (i) : (i) - (by))
#define LS_EARLIER_IN_FOUR(i, by) ((i) % 4 < (by) ? LS_LANES + (i) + 4 - (by) : (i) - (by))
#define LS_END_OF_FIRST_HALF(i, half) ((i) & (half) ? ((i) & -(half)) - 1 : LS_LANES + (i))
#define LS_LAST_OF_PHASE(i, step) (LS_LANES - (step) + (i) % (step))

/* Gives each lane the sum of itself and of every step-th before it, back through the vectors that
 * came earlier. carry starts as zeros. */
LS_INLINE LsWords
ls_running_total (LsWords lanes, LsWords *carry, int step)
{
  const LsWords zeros = { 0 };

  if (step == 3)
    {
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 3);
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 6);
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 12);
      lanes += *carry;
      *carry = LS_SHUFFLE (lanes, lanes, LS_LAST_OF_PHASE, 3);
      return lanes;
    }

  LsWords before = *carry;

  if (step == 4)
    {
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 4);
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 8);
      *carry += LS_SHUFFLE (lanes, lanes, LS_LAST_OF_PHASE, 4);
      return lanes + before;
    }
  lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER_IN_FOUR, 1);
  lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER_IN_FOUR, 2);
  lanes += LS_SHUFFLE (lanes, zeros, LS_END_OF_FIRST_HALF, 4);
  lanes += LS_SHUFFLE (lanes, zeros, LS_END_OF_FIRST_HALF, 8);
  *carry += LS_SHUFFLE (lanes, lanes, LS_LAST_OF_PHASE, 1);
  return lanes + before;
}
