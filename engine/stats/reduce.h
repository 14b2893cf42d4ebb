/* Runs the tally of kernels/stats over an image on one device, a band of rows at a time. */
#pragma once

#include "devices/device.h"
#include "stats/host.h"

typedef struct
{
  const LinseedImage *image;
  const LinseedImage *mask; /* or NULL */
  LsLimits limits;
  LsWatch watch;

  LsTally tally; /* these start as zeros */
  double milliseconds[LS_N_PHASES];
} LsReduction;

gboolean ls_reduce (LsReduction *reduction, const LinseedDevice *device, GError **error);
