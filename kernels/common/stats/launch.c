#include "common/gpu/launch.h"
#include "common/stats/gpu.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_STATS_VARIANTS (LS_VARIANT) };
  LsFormat format = work->in[0].layout.format;
  int channel_size = 4 * ls_part_index (format, 1, 0, 0);
  LsLaunch launch = { ls_pick_variant (variants, work, 1),
                      .threads = ls_pick_threads (limits, LS_MAX_THREADS, 1) };

  launch.depth = ls_min ((limits.shared - 4 * LS_EXTREMES) / channel_size, format.channels);
  launch.shared = 4 * LS_EXTREMES + launch.depth * channel_size;
  launch.tile_width = 4 * launch.threads;
  launch.tile_height =
      ls_pick_tile_height (&launch, rect, limits, 8, LS_MAX_IN_PART / launch.tile_width);
  launch.tile_cost = 100.0 * ls_parts (format) * launch.tile_width * launch.tile_height;
  return launch;
}

const LsGpuRoutine ls_stats_gpu = { "stats", shape };
