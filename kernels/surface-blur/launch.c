#include "common/histogram/gpu.h"
#include "surface-blur/formulas.h"

static LsLaunch
shape (const LsWork *work, LsRect rect, LsGpuLimits limits)
{
  const LsSurface *settings = work->settings;
  int side = 2 * settings->radius + 1;
  LsStripNeeds needs = { settings->radius, settings->bins + 2 * LS_GROUP + 1,
                         .reading_cost = 2500 + 20.0 * fmin (2 * settings->reach, settings->bins) };

  /* A whole picture may lie beyond the bins. */
  if (work->out.layout.format.sample == LS_FLOAT)
    needs.reading_cost += 15.0 * side * side;
  return ls_shape_strip ("surface_blur_ANY_ANY", work, rect, limits, needs);
}

const LsGpuRoutine ls_surface_gpu = { "surface-blur", shape };
