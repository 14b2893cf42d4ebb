#include "common/gpu/launch.h"
#include "distance/gpu.h"

#define LONGEST_SEGMENT 2048
/* In instructions, for trying one site. */
#define SITE_COST 50.0

/* A thread for each column. */
static LsLaunch
shape_strip (const char *entry, int threads, int height, double thread_cost)
{
  return (LsLaunch){ entry, threads, .tile_width = threads, .tile_height = height,
                     .tile_cost = threads * thread_cost };
}

static LsLaunch
shape_mask (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  return shape_strip ("mask_ANY_ANY", ls_pick_threads (limits, 128, 1), 1, 60.0 * LS_WORD_ROWS);
}

static LsLaunch
shape_columns (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  return shape_strip ("columns_ANY_ANY", ls_pick_threads (limits, 32, 1), rect.height,
                      100.0 * work->out.layout.height);
}

static LsLaunch
shape_segment (const char *entry, const LsDistance *settings, int width, LsGpuLimits limits)
{
  LsLaunch launch = { entry, .tile_height = 1, .depth = 1 };

  while (launch.depth < ls_min (width, LONGEST_SEGMENT))
    launch.depth *= 2;
  launch.tile_width = launch.depth;
  launch.threads = ls_pick_threads (limits, ls_clamp (launch.depth / 4, 32, 256), 1);
  launch.shared = LS_SEGMENT_SHARED (launch.depth, launch.threads);
  launch.tile_cost = SITE_COST * 12 * (launch.depth + ls_min (settings->farthest, settings->width));
  return launch;
}

static LsLaunch
shape_peaks (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  const LsDistance *settings = work->settings;
  LsLaunch launch = shape_segment ("peaks_ANY_ANY", settings, settings->width, limits);
  int segments = (settings->width - 1) / launch.depth + 1;

  launch.tile_cost *= segments;
  return launch;
}

static LsLaunch
shape_largest (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  return (LsLaunch){ "largest_ANY_ANY", ls_pick_threads (limits, 256, 1),
                     .shared = 16,      .tile_width = 1,
                     .tile_height = 1,  .tile_cost = 20.0 * work->in[0].layout.height };
}

static LsLaunch
shape_rows (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  return shape_segment ("rows_ANY_ANY", work->settings, rect.width, limits);
}

const LsGpuRoutine ls_distance_mask_gpu = { "distance", shape_mask };
const LsGpuRoutine ls_distance_columns_gpu = { "distance", shape_columns };
const LsGpuRoutine ls_distance_peaks_gpu = { "distance", shape_peaks };
const LsGpuRoutine ls_distance_largest_gpu = { "distance", shape_largest };
const LsGpuRoutine ls_distance_rows_gpu = { "distance", shape_rows };
