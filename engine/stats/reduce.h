/* Runs the tally of kernels/common/stats over an image on one device, a band of rows at a time. */
#pragma once

#include "common/stats/host.h"
#include "plan/device.h"

typedef struct
{
  const LinseedImage *image;
  const LinseedImage *mask; /* or NULL */
  LsLimits limits;
  LsProgress progress;

  LsTally tally; /* these start as zeros */
  double milliseconds[LS_N_PHASES];
} LsReduction;

gboolean ls_reduce (LsReduction *reduction, const LinseedDevice *device, GError **error);
