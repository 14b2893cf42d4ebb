/* A block walks down a strip of up to 32 columns, one channel at a time. Shared memory holds the
 * histogram of each column's window as [bin][column], so that a warp's additions fall in different
 * banks. All threads slide the histograms down a row, and then LS_GROUP threads to a column read
 * them. Sliding costs 4 radius + 2 atomic additions for a sample. */
#pragma once

#include "common/histogram/votes.h"

#ifdef LS_GPU
#include "common/gpu/kernel.h"

/* Deals count jobs for each column of the tile among the threads. */
#define LS_EACH_JOB(task, column, job, count)                                                      \
  for (int at = LS_THREAD, column, job;                                                            \
       column = at & ((task)->tile_width - 1), job = at >> (task)->depth, job < (count);           \
       at += LS_THREADS)                                                                           \
    if (column < (task)->tile.width)

/* Calls count (..., column, x, y, sign) for each pixel that enters or leaves a column's window on
 * the way to row y. At the top of the tile, the whole window enters. */
#define LS_SLIDE(task, row, radius, count, ...)                                                    \
  LS_EACH_JOB (task, column, dx, 2 * (radius) + 1)                                                 \
    {                                                                                              \
      int x = (task)->tile.x + column + dx - (radius);                                             \
                                                                                                   \
      if ((row) > (task)->tile.y)                                                                  \
        count (__VA_ARGS__, column, x, (row) - (radius) -1, -1);                                   \
      for (int dy = (row) > (task)->tile.y ? (radius) : -(radius); dy <= (radius); dy++)           \
        count (__VA_ARGS__, column, x, (row) + dy, 1);                                             \
    }

LS_INLINE void
ls_clear_words (LS_SHARED uint32_t *words, int count)
{
  for (int i = LS_THREAD; i < count; i += LS_THREADS)
    words[i] = 0;
}

LS_INLINE int
ls_read_sample (const LsPlane *plane, int x, int y, int channel)
{
  LS_GLOBAL const uint8_t *at = ls_pixel_at (plane, x, y);
  int sample = plane->layout.format.sample;

  return sample == LS_U8    ? ls_read_only (at + channel)
         : sample == LS_U16 ? ls_read_only ((LS_GLOBAL const uint16_t *) at + channel)
                            : ls_read_only ((LS_GLOBAL const int32_t *) at + channel);
}

LS_INLINE void
ls_write_sample (const LsPlane *plane, int x, int y, int channel, int sample)
{
  LS_GLOBAL uint8_t *at = ls_pixel_at (plane, x, y);

  if (plane->layout.format.sample == LS_U8)
    at[channel] = (uint8_t) sample;
  else if (plane->layout.format.sample == LS_U16)
    ((LS_GLOBAL uint16_t *) at)[channel] = (uint16_t) sample;
  else
    ((LS_GLOBAL int32_t *) at)[channel] = sample;
}

/* Writes one colour, and with the first the image's alpha. */
LS_INLINE void
ls_write_color (const LsPlane *out, const LsPlane *image, int x, int y, int channel, int sample)
{
  int alpha = out->layout.format.channels - 1;

  ls_write_sample (out, x, y, channel, sample);
  if (channel == 0 && ls_has_alpha (out->layout.format))
    ls_write_sample (out, x, y, alpha, ls_read_sample (image, x, y, alpha));
}

#else
#include "common/gpu/launch.h"

/* What one kernel asks of such a block. */
typedef struct
{
  int radius;
  int column_words, other_words; /* of shared memory */
  double reading_cost;           /* of a sample, once its histogram is in place */
} LsStripNeeds;

/* The launch's depth is the logarithm of its width. */
LS_INLINE LsLaunch
ls_shape_strip (const char *entry, const LsWork *work, LsRect rect, LsGpuLimits limits,
                LsStripNeeds needs)
{
  LsLaunch launch = { entry, ls_pick_threads (limits, LS_MAX_THREADS, 1), .depth = 5 };
  int side = 2 * needs.radius + 1;

  /* Wider strips would leave a multiprocessor too few blocks. */
  while (4 * ((needs.column_words << launch.depth) + needs.other_words)
         > ls_min (limits.shared, 48 << 10))
    launch.depth--;
  launch.tile_width = 1 << launch.depth;
  launch.shared = 4 * (needs.column_words * launch.tile_width + needs.other_words);
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, ls_min (side, 32), 256);
  launch.tile_cost =
      (double) launch.tile_width * ls_colors (work->out.layout.format)
      * (40.0 * side * side + launch.tile_height * (80.0 * side + needs.reading_cost));
  return launch;
}

#endif
