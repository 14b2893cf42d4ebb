#include "common/gpu/launch.h"
#include "oilify/formulas.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  const LsOilify *settings = work->settings;
  int histogram = 16 * settings->levels;
  /* A block is one warp, or what part of one has room for its histograms. */
  LsLaunch launch = { "oilify_ANY_ANY", .threads = ls_pick_threads (
                                            limits, ls_min (32, limits.shared / histogram), 1) };
  int side = 2 * settings->radius + 1;

  launch.shared = launch.threads * histogram;
  launch.tile_width = launch.threads;
  launch.tile_height = ls_pick_tile_height (&launch, rect, limits, ls_min (side, 32), 256);
  /* So few threads fit a multiprocessor that each instruction costs as much as several. */
  launch.tile_cost =
      8.0 * ls_round_up (launch.threads, 32)
      * (25.0 * side * side + launch.tile_height * (60.0 * side + 10 * settings->levels));
  /* Every pixel may have an excess. */
  if (work->out.layout.format.sample == LS_FLOAT)
    launch.tile_cost +=
        8.0 * ls_round_up (launch.threads, 32) * launch.tile_height * 50 * side * side;
  return launch;
}

const LsGpuRoutine ls_oilify_gpu = { "oilify", shape };
