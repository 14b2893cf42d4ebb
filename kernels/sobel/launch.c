#include "common/gpu/launch.h"
#include "sobel/gpu.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  static const LsVariant variants[] = { LS_SOBEL_VARIANTS (LS_VARIANT) };
  const LsSobel *settings = work->settings;
  int plain =
      settings->direction == LS_SOBEL_BOTH && !settings->working.linear && !settings->working.gray;
  LsLaunch launch = { ls_pick_variant (variants, work, plain),
                      .threads = ls_pick_threads (limits, 64, 1) };

  launch.tile_width = 4 * launch.threads;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, 4, 32);
  launch.tile_cost = 200.0 * launch.tile_width * launch.tile_height;
  return launch;
}

const LsGpuRoutine ls_sobel_gpu = { "sobel", shape };
