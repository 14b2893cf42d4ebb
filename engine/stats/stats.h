/* Statistics: the tally of kernels/common/stats, run as a reduction on any device. */
#pragma once

#include "job/engine.h"

/* linseed_stats_measure() with other limits than the engine's. */
LinseedStats *ls_stats_measure (LinseedEngine *engine, const LsLimits *limits, LinseedImage *image,
                                LinseedImage *mask, LsProgress *progress, GError **error);
/* The same on a device that is open, with no check of it or of the mask. */
LinseedStats *ls_stats_measure_on (const LinseedDevice *device, const LsLimits *limits,
                                   const LinseedImage *image, LinseedImage *mask,
                                   LsProgress *progress, GError **error);
/* Whether all figures and bins are the same. */
gboolean ls_stats_equal (const LinseedStats *a, const LinseedStats *b);
