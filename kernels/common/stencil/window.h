/* A stencil is a pass whose whole work is one formula over lanes:
 *
 *   LsPixel formula (const LsWindow *in, int x, int y, const Settings *settings);
 *
 * It reads its inputs through the windows in[0], in[1] and so on, and its settings start with an
 * LsStencil. A point filter is one with no margins, and a separable filter is two, one along each
 * axis. stencil.h runs the formula on every device. */
#pragma once

#include "common/pixel.h"

enum
{
  LS_STENCIL_SQUARE,
  LS_STENCIL_ACROSS,
  LS_STENCIL_DOWN,
};

/* As an input's shift: the input is one row of floats, for ls_window_look_up(). */
#define LS_LOOKUP_TABLE (-1)

/* Pixel x, y reads each input within a margin of x >> shift, y >> shift. */
typedef struct
{
  int shifts[LS_MAX_INPUTS];
  int margins[LS_MAX_INPUTS];
  int extent; /* whether the margins run both ways, or only across or down */
} LsStencil;

LS_INLINE int
ls_margin_across (const LsStencil *stencil, int input)
{
  return stencil->extent == LS_STENCIL_DOWN ? 0 : stencil->margins[input];
}

LS_INLINE int
ls_margin_down (const LsStencil *stencil, int input)
{
  return stencil->extent == LS_STENCIL_ACROSS ? 0 : stencil->margins[input];
}

#ifdef LS_ISA

/* A copy of what a tile can reach, with the edges repeated. */
typedef struct
{
  LsLayout layout;
  LsRect rect;
  const int32_t *samples; /* [row][channel][pitch] */
  int pitch;
} LsWindow;

LS_INLINE LsInts
ls_columns (int x)
{
  return LS_LANE_NUMBERS + x;
}

/* The lanes' own pixels, or those at a fixed distance from them. */
LS_INLINE LsPixel
ls_window_pixel (const LsWindow *window, int x, int y)
{
  int channels = window->layout.format.channels;
  const int32_t *at =
      window->samples + (y - window->rect.y) * channels * window->pitch + (x - window->rect.x);
  LsPixel pixel = { 0 };

  LS_EACH_CHANNEL (c, channels)
    pixel.c[c] = ls_load (at + c * window->pitch);
  return pixel;
}

/* The first channels of an LS_WORKING plane, from anywhere within reach. */
LS_INLINE LsValues
ls_window_gather (const LsWindow *window, LsInts x, LsInts y, int channels)
{
  LsInts column = x - window->rect.x;
  /* The lanes past a tile's end reach further than the window does. */
  LsInts at = (y - window->rect.y) * (window->layout.format.channels * window->pitch)
              + ls_select_ints (column < window->rect.width, column, ls_ints (0));
  LsValues values = { 0 };

  LS_EACH_CHANNEL (c, channels)
    values.c[c] = ls_gather ((const float *) window->samples + c * window->pitch, at);
  return values;
}

LS_INLINE LsFloats
ls_window_look_up (const LsWindow *table, LsInts index)
{
  return ls_gather ((const float *) table->samples, index);
}

#else

typedef LsPlane LsWindow;

LS_INLINE LsInts
ls_columns (int x)
{
  return x;
}

LS_INLINE LsPixel
ls_window_pixel (const LsWindow *window, int x, int y)
{
  return ls_load_pixel (window, x, y);
}

LS_INLINE LsValues
ls_window_gather (const LsWindow *window, LsInts x, LsInts y, int channels)
{
  LS_GLOBAL const uint8_t *at = ls_pixel_at (window, x, y);
  LsValues values = { { 0, 0, 0, 0 } };

  LS_EACH_CHANNEL (c, channels)
    values.c[c] = *(LS_GLOBAL const float *) (at + c * window->layout.pitch);
  return values;
}

LS_INLINE LsFloats
ls_window_look_up (const LsWindow *table, LsInts index)
{
  return ((LS_GLOBAL const float *) table->pixels)[index];
}

#endif

/* For one half of a separable filter: the pixel this far along its axis. */
LS_INLINE LsPixel
ls_window_along (const LsWindow *window, int x, int y, int offset, const LsStencil *stencil)
{
  return stencil->extent == LS_STENCIL_DOWN ? ls_window_pixel (window, x, y + offset)
                                            : ls_window_pixel (window, x + offset, y);
}

/* ls_window_pixel() of a plane of floats. */
LS_INLINE LsValues
ls_window_values (const LsWindow *window, int x, int y)
{
  LsPixel pixel = ls_window_pixel (window, x, y);
  LsValues values;

  LS_UNROLLED (c, 4)
    values.c[c] = ls_from_bits (pixel.c[c]);
  return values;
}

LS_INLINE LsPixel
ls_pixel_of (LsFloats a, LsFloats b, LsFloats c, LsFloats d)
{
  LsPixel pixel = { { ls_bits (a), ls_bits (b), ls_bits (c), ls_bits (d) } };

  return pixel;
}
