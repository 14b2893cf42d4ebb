#pragma once

#include "job/engine.h"

/* linseed_stats_measure() with other limits than the engine's. */
LinseedStats *ls_stats_measure (LinseedEngine *engine, const LsLimits *limits, LinseedImage *image,
                                LinseedImage *mask, LinseedContinueFunc progress, void *data,
                                GError **error);
/* Whether all figures and bins are the same. */
gboolean ls_stats_equal (const LinseedStats *a, const LinseedStats *b);
