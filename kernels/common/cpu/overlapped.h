/* An overlapped row can be read at any offset at full speed. A load that straddles two cache lines
 * costs two, and with 32-byte vectors half of a FIR's would. So there each line holds two vectors
 * of the row, and starts with the one that ended the line before. At other widths it is a plain
 * row. */
#pragma once

#include "common/cpu/vectors.h"

/* Bytes from a vector of the row to the next. */
#define LS_OVERLAPPED_STRIDE (LS_LANES == 8 ? 64 : LS_VECTOR_SIZE)

/* The memory for a row of this many bytes. The row starts LS_OVERLAPPED_STRIDE bytes into it. */
LS_INLINE size_t
ls_overlapped_size (size_t bytes)
{
  return ((bytes / LS_VECTOR_SIZE + 3) * LS_OVERLAPPED_STRIDE + 63) / 64 * 64;
}

/* Where to load the vector that starts this many bytes into the row. */
LS_INLINE ptrdiff_t
ls_overlapped_offset (size_t bytes)
{
  return (ptrdiff_t) (bytes / LS_VECTOR_SIZE * LS_OVERLAPPED_STRIDE + bytes % LS_VECTOR_SIZE);
}

/* at is a whole number of strides into the row. */
LS_INLINE void
ls_store_overlapped (uint8_t *at, LsInts vector)
{
  if (LS_OVERLAPPED_STRIDE > LS_VECTOR_SIZE)
    ls_store (at - LS_VECTOR_SIZE, vector);
  ls_store (at, vector);
}

/* Writes one element, which lies this many bytes into the row. */
LS_INLINE void
ls_set_overlapped (uint8_t *row, size_t bytes, const void *element, size_t size)
{
  if (LS_OVERLAPPED_STRIDE > LS_VECTOR_SIZE)
    memcpy (row + ls_overlapped_offset (bytes) - LS_VECTOR_SIZE, element, size);
  memcpy (row + ls_overlapped_offset (bytes), element, size);
}
