/* Rows of any pixel format as one array for each channel, so that an algorithm is written once.
 *
 * Reads may reach beyond the picture, where its edge repeats. The arrays lie pitch elements apart,
 * and each has room for a whole vector past its end. */
#pragma once

#include <stdbool.h>

#include "common/cpu/shorts.h"
#include "common/pixel.h"
#include "common/routine.h"

#define ls_read_samples LS_CPU (ls_read_samples)
#define ls_write_samples LS_CPU (ls_write_samples)
#define ls_read_values LS_CPU (ls_read_values)
#define ls_write_values LS_CPU (ls_write_values)
#define ls_is_opaque LS_CPU (ls_is_opaque)

/* The bytes in a cache line. */
#define LS_LINE 64

typedef struct
{
  int x, y, count;
} LsSpan;

/* Elements for count of them and the room past the end, in an odd number of cache lines, so that
 * the arrays of a ring spread over the whole cache. */
LS_INLINE int
ls_pitch (int count, int size)
{
  return ((count * size + LS_VECTOR_SIZE + 63) / 64 | 1) * 64 / size;
}

/* Takes at least a vector's worth; the last vector overlaps the one before it. */
#define LS_EACH_VECTOR(x, count, lanes)                                                            \
  for (int x = 0, next = 0; next < (count); next += (lanes), x = ls_min (next, (count) - (lanes)))

/* Calls function with its first argument, the format, known at compile time but for its light. */
#define LS_FORMAT_CASE(function, format, sample, channels, ...)                                    \
  case (sample) *4 + (channels):                                                                   \
    function ((LsFormat){ sample, channels, (format).linear }, __VA_ARGS__);                       \
    break;
#define LS_FORMAT_CASES(function, format, sample, ...)                                             \
  LS_FORMAT_CASE (function, format, sample, 1, __VA_ARGS__)                                        \
  LS_FORMAT_CASE (function, format, sample, 2, __VA_ARGS__)                                        \
  LS_FORMAT_CASE (function, format, sample, 3, __VA_ARGS__)                                        \
  LS_FORMAT_CASE (function, format, sample, 4, __VA_ARGS__)
#define LS_WITH_FORMAT(function, format, ...)                                                      \
  switch ((format).sample * 4 + (format).channels)                                                 \
    {                                                                                              \
      LS_FORMAT_CASES (function, format, LS_U8, __VA_ARGS__)                                       \
      LS_FORMAT_CASES (function, format, LS_U16, __VA_ARGS__)                                      \
      LS_FORMAT_CASES (function, format, LS_FLOAT, __VA_ARGS__)                                    \
    }

/* As LsPixel holds them. Reading fills the room past the end with the last. */
void ls_read_samples (const LsPlane *plane, LsSpan span, int32_t *samples, int pitch);
void ls_write_samples (const LsPlane *plane, LsSpan span, const int32_t *samples, int pitch);

/* A vector of pixels from such arrays. */
LS_INLINE LsPixel
ls_load_samples (const int32_t *samples, int pitch, LsFormat format)
{
  LsPixel pixel = { 0 };

  LS_EACH_CHANNEL (c, format.channels)
    pixel.c[c] = ls_load (samples + c * pitch);
  return pixel;
}

/* As LsValues holds them. */
void ls_read_values (const LsPlane *plane, LsSpan span, const LsWorking *working, float *values,
                     int pitch);
void ls_write_values (const LsPlane *plane, LsSpan span, const LsWorking *working,
                      const float *values, int pitch);

/* The bits of alpha in a vector of pixels as they are stored. A pixel with alpha divides a vector,
 * so it serves wherever a pixel starts. */
LS_INLINE LsInts
ls_alpha_mask (LsFormat format)
{
  int spacing = ls_pixel_stride (format), size = ls_sample_size (format);
  uint8_t mask[LS_VECTOR_SIZE] = { 0 };

  for (int at = spacing - size; at < LS_VECTOR_SIZE && ls_has_alpha (format); at += spacing)
    memset (mask + at, 0xff, size);
  return ls_load (mask);
}

/* Whether alpha is full, or absent, in the rectangle and a margin around it. */
bool ls_is_opaque (const LsPlane *plane, LsRect rect, int margin);

/* A tile's rows are too short for the processor to see the next one coming, so a loop along one
 * fetches what lies this many bytes further on, a few rows down. */
LS_INLINE ptrdiff_t
ls_prefetch_distance (const LsPlane *plane)
{
  return 4 * (ptrdiff_t) plane->layout.stride;
}

/* An address past the plane's memory is harmless. */
LS_INLINE void
ls_prefetch (const void *at, ptrdiff_t ahead, int bytes)
{
  LS_UNROLLED (line, (bytes + LS_LINE - 1) / LS_LINE)
    __builtin_prefetch ((const void *) ((uintptr_t) at + ahead + LS_LINE * line), 0, 2);
}
