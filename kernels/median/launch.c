#include "common/histogram/gpu.h"
#include "median/formulas.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  LsFormat format = work->out.layout.format;
  int radius = ((const LsMedian *) work->settings)->radius, side = 2 * radius + 1;
  int further_bytes = ls_sample_size (format) - 1;

  if (radius <= 2)
    {
      int width = ls_min (ls_pick_threads (limits, LS_MAX_THREADS, 1), 32);
      int threads = ls_pick_threads (limits, LS_MAX_THREADS, width);

      return (LsLaunch){ radius == 1 ? "median_of_9_ANY_ANY" : "median_of_25_ANY_ANY", threads,
                         .tile_width = width, .tile_height = threads / width,
                         .tile_cost = 50.0 * threads * side * side * format.channels };
    }

  /* In a flat area, every key agrees with the median. */
  LsStripNeeds needs = { radius, 256 + LS_GROUP + 2,
                         .reading_cost = 1500 + further_bytes * (2500 + 20.0 * side * side) };

  if (further_bytes > 0)
    {
      needs.column_words += 256;
      needs.other_words = 256;
    }
  return ls_shape_strip ("median_ANY_ANY", work, rect, limits, needs);
}

const LsGpuRoutine ls_median_gpu = { "median", shape };
