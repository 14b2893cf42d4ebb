/* From a tally to the figures that people ask for. */
#pragma once

#include "base/common.h"
#include "common/stats/formulas.h"

typedef struct
{
  double values[LINSEED_STATISTIC_MAXIMUM + 1];
  guint64 exact_sum; /* of integer samples */
  guint64 pixels;    /* whatever their samples */
  guint64 histogram[LS_BINS];
} LsFigures;

void ls_figures_init (LsFigures *figures, const LsTally *tally, LsFormat format, int channel);
