/* One pixel's window, as "serial" and a GPU's thread slide it. */
#pragma once

#include "box-blur/formulas.h"

#ifdef LS_GPU
#include "common/gpu/kernel.h"
#define ls_box_load(plane, x, y) ls_unpack (ls_read_packed (plane, x, y), (plane)->layout.format)
#else
#define ls_box_load ls_load_pixel
#endif

typedef struct
{
  LsSum c[4];
} LsWindow;

LS_INLINE LsValues
ls_box_values (const LsPlane *plane, int x, int y, LsBox box)
{
  return ls_to_working (ls_box_load (plane, x, y), plane->layout.format, box.working);
}

/* Takes a pixel in so many times, or out for -1. */
LS_INLINE void
ls_window_add (LsWindow *window, LsValues values, int times, LsBox box)
{
  LS_EACH_CHANNEL (c, box.working.channels)
    {
      LsSum cut = ls_box_quantize (values.c[c], ls_box_for (box, c));

      LS_EACH_WORD (i, box)
        window->c[c].w[i] += cut.w[i] * (uint32_t) times;
    }
}

/* The mean around x, y: along the row if across is set, and else down the column. */
LS_INLINE LsValues
ls_direct_window_mean (const LsPlane *plane, int x, int y, int across, LsBox box)
{
  LsValues sum = { { 0, 0, 0, 0 } }, middle = sum;

  for (int i = -box.radius; i <= box.radius; i++)
    {
      LsValues values = ls_box_values (plane, across ? x + i : x, across ? y : y + i, box);

      LS_UNROLLED (c, 4)
        sum.c[c] = ls_direct_add (sum.c[c], values.c[c], box);
      if (i == 0)
        middle = values;
    }
  LS_UNROLLED (c, 4)
    sum.c[c] = ls_direct_mean (sum.c[c], middle.c[c], box);
  return sum;
}

/* The sums of a column's rows from y up to end. */
LS_INLINE LsWindow
ls_window_gather (const LsPlane *plane, const LsPlane *strips, int x, int y, int end, LsBox box)
{
  LsWindow window = { 0 };

  while (y < end)
    {
      LsPiece piece = ls_box_piece (y, end, plane->layout.height, box.strips);

      if (!piece.is_strip)
        ls_window_add (&window, ls_box_values (plane, x, y, box), piece.rows, box);
      else
        LS_EACH_CHANNEL (c, box.working.channels)
          LS_EACH_WORD (i, box)
            window.c[c].w[i] += *ls_strip_word (strips, x, y >> LS_STRIP_SHIFT, c, i);
      y += piece.rows;
    }
  return window;
}

LS_INLINE void
ls_box_sum_strip (const LsPlane *in, const LsPlane *strips, int x, int strip, LsBox box)
{
  LsWindow window = ls_window_gather (in, strips, x, strip * LS_STRIP, (strip + 1) * LS_STRIP, box);

  LS_EACH_CHANNEL (c, box.working.channels)
    LS_EACH_WORD (i, box)
      *ls_strip_word (strips, x, strip, c, i) = window.c[c].w[i];
}

/* Moves a window that lacks its last pixel on to the next such, and gives the result between. */
LS_INLINE LsValues
ls_window_slide (LsWindow *window, const LsPlane *in, int x, int y, int across, LsBox box)
{
  int dx = across ? box.radius : 0, dy = across ? 0 : box.radius;
  LsValues mean = { { 0, 0, 0, 0 } };
  LsValues last = ls_box_values (in, x + dx, y + dy, box);
  int direct = 0; /* a bit for each channel */

  ls_window_add (window, last, 1, box);
  LS_EACH_CHANNEL (c, box.working.channels)
    {
      mean.c[c] = ls_box_mean (window->c[c], last.c[c], ls_box_for (box, c));
      direct |= (box.outliers && ls_box_is_huge (window->c[c].w[LS_OUTLIERS])) << c;
    }
  ls_window_add (window, ls_box_values (in, x - dx, y - dy, box), -1, box);
  if (direct == 0)
    return mean;

  LsValues added = ls_direct_window_mean (in, x, y, across, box);

  LS_EACH_CHANNEL (c, box.working.channels)
    if (direct >> c & 1)
      mean.c[c] = added.c[c];
  return mean;
}
