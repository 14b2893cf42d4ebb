/* Pixel sort: each row or column, a line, is sorted by brightness. A pixel whose brightness is out
 * of range is held in place, and nothing crosses it. Positions count from the edge at which the
 * sort starts. The setting's passes are called rounds here, since one pass of a plan runs many. */
#pragma once

#include "common/pixel.h"

typedef struct
{
  int down; /* the lines are columns */
  int reverse;
  int least, most; /* the keys that may move */
  int holds;       /* whether there are others */
  int rounds;      /* of odd-even transposition; the first is an even one */
} LsPixelSort;

LS_INLINE LsInts
ls_sort_key (LsPixel pixel, LsFormat format)
{
  LsInts key = ls_stored_brightness (pixel, format, 0);

  if (!ls_has_alpha (format))
    return key;
  return ls_select_ints (ls_sample_value (ls_alpha_sample (pixel, format), format) > 0.0f, key,
                         ls_ints (0));
}

LS_INLINE int
ls_is_held (int key, LsPixelSort settings)
{
  return (key < settings.least) | (key > settings.most);
}

/* Odd-even transposition moves tokens: floats whose bits hold a key and, below it, the pixel's
 * place in a window. That of a held pixel is a NaN, so one comparison decides a swap. */
#define LS_PLACE_BITS 14
#define LS_HELD 0x7fc00000

LS_INLINE LsFloats
ls_sort_token (LsInts key, LsInts place, LsPixelSort settings)
{
  LsInts free = (key << LS_PLACE_BITS) + 0x20000000;

  free = ls_select_ints (key > settings.most, ls_ints (LS_HELD), free);
  return ls_from_bits (ls_select_ints (key < settings.least, ls_ints (LS_HELD), free) | place);
}

LS_INLINE LsInts
ls_token_place (LsFloats token)
{
  return ls_bits (token) & ((1 << LS_PLACE_BITS) - 1);
}

/* A tile as the sort sees it. */
typedef struct
{
  int first_line, lines;
  int length;       /* of a whole line */
  int start, count; /* the positions to write */
  int from, end;    /* the positions that the rounds can bring there */
  int origin;       /* the position of the window's place 0: from, or the even one before it */
} LsSortWindow;

LS_INLINE LsSortWindow
ls_sort_window (LsRect tile, const LsLayout *out, LsPixelSort settings)
{
  LsSortWindow window = { tile.y, tile.height, out->width, tile.x, tile.width };

  if (settings.down)
    {
      LsSortWindow turned = { tile.x, tile.width, out->height, tile.y, tile.height };

      window = turned;
    }
  if (settings.reverse)
    window.start = window.length - window.start - window.count;
  window.from = ls_max (window.start - settings.rounds, 0);
  window.end = ls_min (window.start + window.count + settings.rounds, window.length);
  window.origin = window.from & ~1;
  return window;
}

/* A window has this many pairs of places. A held token follows them, and fills any gap. */
LS_INLINE int
ls_window_pairs (const LsSortWindow *window)
{
  return (window->end - window->origin + 1) / 2;
}

/* With this many rounds left, only the pairs from the first to before the end still matter. */
LS_INLINE int
ls_first_pair (const LsSortWindow *window, int rounds)
{
  return ls_max (window->start - window->origin - rounds - 1, 0) / 2;
}

LS_INLINE int
ls_end_pair (const LsSortWindow *window, int rounds)
{
  return ls_min ((window->start + window->count - window->origin + rounds) / 2 + 1,
                 ls_window_pairs (window));
}

typedef struct
{
  int x, y;
} LsSpot;

LS_INLINE LsSpot
ls_sort_spot (const LsSortWindow *window, int line, int position, LsPixelSort settings)
{
  int along = settings.reverse ? window->length - 1 - position : position;
  int across = window->first_line + line;
  LsSpot spot = { settings.down ? across : along, settings.down ? along : across };

  return spot;
}

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_odd_even_sort);
LS_DECLARE_ROUTINES (ls_full_sort);

LS_INLINE int
ls_line_length (const LsWork *work)
{
  return ((const LsPixelSort *) work->settings)->down ? work->out.layout.height
                                                      : work->out.layout.width;
}

/* For tiles of so many lines of this length. */
LS_INLINE LsTiling
ls_sort_tiling (const LsWork *work, int lines, int length, size_t scratch)
{
  return ((const LsPixelSort *) work->settings)->down ? (LsTiling){ lines, length, scratch }
                                                      : (LsTiling){ length, lines, scratch };
}
#endif
