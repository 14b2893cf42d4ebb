/* What the host tells every GPU kernel. A block of threads makes one tile of the result. */
#pragma once

#include "common/plane.h"

/* The largest block that kernels are compiled for. */
#define LS_MAX_THREADS 256

typedef struct
{
  /* The inputs end at the last column and row that the rectangle needs, so that reading past them
   * stays within their memory. */
  LsLayout in[LS_MAX_INPUTS], out;
  LsRect rect;
  int tile_width, tile_height;
  int first_tile; /* tiles are counted along the rows, and a launch takes a run of them */
  int depth;      /* how many rows or bins the shared memory holds */
} LsLaunchParameters;

/* A kernel is compiled once for any formats, and again for the pairs of input and output that
 * deserve code of their own. Its gpu.h lists them as X (name, INPUT, OUTPUT), the general one last.
 * The 8-bit ones are encoded. */
enum
{
  LS_FOR_ANY = 0,
  LS_FOR_RGB8 = LS_U8 << 3 | 3,
  LS_FOR_RGBA8 = LS_U8 << 3 | 4,
  LS_FOR_WORKING3 = LS_WORKING << 3 | 3,
  LS_FOR_WORKING4 = LS_WORKING << 3 | 4,
};

/* The format as code compiled for this variant sees it. */
LS_INLINE LsFormat
ls_assume_format (LsFormat format, int variant)
{
  if (variant != LS_FOR_ANY)
    {
      format.sample = variant >> 3;
      format.channels = variant & 7;
      format.linear = format.sample == LS_WORKING ? format.linear : 0;
    }
  return format;
}
