/* What the processor's routines share. They make both means in one pass, a row at a time: a plane
 * between the two would cost more than all the arithmetic. */
#pragma once

#include "box-blur/formulas.h"
#include "common/cpu/rows.h"

#define ls_box_blur_samples LS_CPU (ls_box_blur_samples)

/* The columns of the picture that a tile's windows cover. */
LS_INLINE LsSpan
ls_box_columns (const LsPlane *plane, LsRect tile, int radius)
{
  int x = ls_max (tile.x - radius, 0);

  return (LsSpan){ x, 0, ls_min (tile.x + tile.width + radius, plane->layout.width) - x };
}

/* Makes the tile's rows from the top for as long as they are opaque integers, and returns how many.
 * It needs no more scratch than the general routine. */
int ls_box_blur_samples (const LsWork *work, LsRect tile, void *scratch);

/* Copies the element at the start over those after it, or before it for a negative count. */
LS_INLINE void
ls_repeat (uint8_t *start, int size, int count)
{
  for (int done = 1, all = 1 + (count < 0 ? -count : count); done < all; done *= 2)
    {
      int more = ls_min (done, all - done);

      memcpy (start + (count < 0 ? 1 - done - more : done) * size,
              start + (count < 0 ? 1 - more : 0) * size, (size_t) more * size);
    }
}

/* Fills a row of width elements outwards from the count of them that lie within the picture. */
LS_INLINE void
ls_repeat_edges (uint8_t *inside, int size, int before, int count, int width)
{
  ls_repeat (inside, size, -before);
  ls_repeat (inside + (count - 1) * size, size, width - before - count);
}

/* Lane LS_LANES and those after it are zeros. */
#define LS_EARLIER(i, by) ((i) < (by) ? LS_LANES + (i) : (i) - (by))
#define LS_EARLIER_IN_FOUR(i, by) ((i) % 4 < (by) ? LS_LANES + (i) + 4 - (by) : (i) - (by))
#define LS_END_OF_FIRST_HALF(i, half) ((i) & (half) ? ((i) & -(half)) - 1 : LS_LANES + (i))
#define LS_LAST_OF_PHASE(i, spacing) (LS_LANES - (spacing) + (i) % (spacing))

/* Gives each lane the sum of itself and of every spacing-th before it, back through the vectors
 * that came earlier. carry starts as zeros. */
LS_INLINE LsWords
ls_prefix_sum (LsWords lanes, LsWords *carry, int spacing)
{
  const LsWords zeros = { 0 };

  if (spacing == 3)
    {
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 3);
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 6);
      lanes += LS_SHUFFLE (lanes, zeros, LS_EARLIER, 12);
      lanes += *carry;
      *carry = LS_SHUFFLE (lanes, lanes, LS_LAST_OF_PHASE, 3);
      return lanes;
    }

  LsWords before = *carry;

  if (spacing == 4)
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

LS_INLINE void
ls_prefix_sums (uint32_t *totals, const uint32_t *sums, ptrdiff_t count, int spacing)
{
  LsWords carry = { 0 };

  for (ptrdiff_t at = 0; at < count; at += LS_LANES)
    ls_store (totals + at, (LsInts) ls_prefix_sum ((LsWords) ls_load (sums + at), &carry, spacing));
}

/* The totals have zeros for the pixel before their first. */
LS_INLINE LsWords
ls_window_total (const uint32_t *totals, int spacing, int reach)
{
  return (LsWords) ls_load (totals + reach) - (LsWords) ls_load (totals - spacing);
}
