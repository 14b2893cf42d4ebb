#include "common/gpu/launch.h"
#include "pixel-sort/gpu.h"

/* More would leave a multiprocessor too few blocks to hide the barriers. */
#define MAX_TOKENS 7936
/* Columns side by side fill a sector of memory. Short rows go together to occupy the threads. */
#define COLUMNS 8
#define MIN_TOKENS 1024

static void
set_tile (LsLaunch *launch, const LsPixelSort *settings, int length, int lines)
{
  launch->tile_width = settings->down ? lines : length;
  launch->tile_height = settings->down ? length : lines;
}

static LsLaunch
shape_odd_even (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  const LsPixelSort *settings = work->settings;
  LsSortWindow all = ls_sort_window (rect, &work->out.layout, *settings);
  LsLaunch launch = { "odd_even_ANY_ANY", ls_pick_threads (limits, 256, 1) };
  int margins = 2 * settings->rounds + 3;
  int lines = ls_clamp (MIN_TOKENS / (all.count + margins), settings->down ? COLUMNS : 1, 32);

  lines = ls_min (lines, all.lines);

  /* Few lines are cut finer, to occupy the device, until margins would be most of the work. */
  int longest = ls_min (limits.shared / 4, MAX_TOKENS) / lines - margins;
  int wanted =
      ls_min (2 * limits.multiprocessors / ((all.lines - 1) / lines + 1), all.count / margins);
  int length = (all.count - 1) / ls_max ((all.count - 1) / longest + 1, wanted) + 1;

  set_tile (&launch, settings, length, lines);
  launch.shared = 4 * (length + margins) * lines;
  launch.tile_cost = (150 + 6.0 * settings->rounds) * (length + settings->rounds) * lines;
  return launch;
}

static LsLaunch
shape_full (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  const LsPixelSort *settings = work->settings;
  LsSortWindow all = ls_sort_window (rect, &work->out.layout, *settings);
  LsLaunch launch = { "full_ANY_ANY", .depth = 1 };

  while (launch.depth < ls_min (all.length, 1 << LS_CHUNK_BITS))
    launch.depth *= 2;
  launch.threads = ls_pick_threads (limits, ls_clamp (launch.depth / 2, 32, 256), 1);
  launch.shared = LS_CHUNK_SHARED (launch.depth, launch.threads);
  set_tile (&launch, settings, launch.depth, 1);

  int chunks = (all.length - 1) / ls_round_up (all.count, launch.depth) + 1;

  launch.tile_cost = chunks * (600.0 * launch.depth + 150.0 * all.length);
  return launch;
}

const LsGpuRoutine ls_odd_even_sort_gpu = { "pixel-sort", shape_odd_even };
const LsGpuRoutine ls_full_sort_gpu = { "pixel-sort", shape_full };
