/* Where pixels lie and how they are stored. Every field but the pointer is a 32-bit integer, so
 * that these structures can be a GPU kernel's arguments. */
#pragma once

#include "common/dialect.h"

/* How many planes a pass may read. */
#define LS_MAX_INPUTS 4

enum
{
  LS_U8,
  LS_U16,
  LS_FLOAT,
  /* What passes hand each other: working values (pixel.h) as floats, each row holding one whole
   * channel after another. */
  LS_WORKING,
};

typedef struct
{
  int sample;
  int channels;
  int linear;
} LsFormat;

typedef struct
{
  int x, y, width, height;
} LsRect;

/* A picture of which only some columns, and a ring of rows, need be in memory. */
typedef struct
{
  LsFormat format;
  int width, height; /* of the whole picture */
  int left, top;     /* the pixel at the start of the memory */
  int rows;          /* row top + rows is at the start again */
  int stride;        /* bytes between rows */
  int pitch;         /* bytes between the channels of an LS_WORKING row */
} LsLayout;

typedef struct
{
  LS_GLOBAL uint8_t *pixels;
  LsLayout layout;
} LsPlane;

LS_INLINE int
ls_min (int a, int b)
{
  return a < b ? a : b;
}

LS_INLINE int
ls_max (int a, int b)
{
  return a > b ? a : b;
}

LS_INLINE int
ls_clamp (int value, int least, int most)
{
  return ls_min (ls_max (value, least), most);
}

LS_INLINE int
ls_round_up (int value, int multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}

LS_INLINE int
ls_has_alpha (LsFormat format)
{
  return format.channels % 2 == 0;
}

LS_INLINE int
ls_colors (LsFormat format)
{
  return format.channels < 3 ? 1 : 3;
}

LS_INLINE int
ls_sample_size (LsFormat format)
{
  return format.sample == LS_U8 ? 1 : format.sample == LS_U16 ? 2 : 4;
}

/* Bytes from a pixel to the next one. */
LS_INLINE int
ls_pixel_stride (LsFormat format)
{
  return format.sample == LS_WORKING ? 4 : ls_sample_size (format) * format.channels;
}

/* The sample that means white, or opaque. */
LS_INLINE float
ls_full (LsFormat format)
{
  return format.sample == LS_U8 ? 255.0f : format.sample == LS_U16 ? 65535.0f : 1.0f;
}

/* Beyond the picture, the edge pixel repeats. */
LS_INLINE LS_GLOBAL uint8_t *
ls_pixel_at (const LsPlane *plane, int x, int y)
{
  int row = ls_clamp (y, 0, plane->layout.height - 1) - plane->layout.top;
  int column = ls_clamp (x, 0, plane->layout.width - 1) - plane->layout.left;

  if (row >= plane->layout.rows)
    row -= plane->layout.rows;
  return plane->pixels + (size_t) row * plane->layout.stride
         + (size_t) column * ls_pixel_stride (plane->layout.format);
}
