/* The work that is timed, which is a recipe or statistics, and what one device makes of it. */
#pragma once

#include "base/progress.h"
#include "timing/timing.h"

typedef struct
{
  LinseedEngine *engine;
  const LinseedRecipe *recipe; /* NULL for statistics */
  LinseedImage *image;         /* in memory, unless every crop is the whole */
  LsProgress *progress;

  /* Of the last run. */
  LsRect crop;
  LinseedImage *result;
  LinseedStats *stats;
} LsTimedWork;

/* An LsRunFunc, whose data is the LsTimedWork. */
gboolean ls_timed_work_run (LsRect crop, LsRun *run, gpointer data, GError **error);
/* Frees what the last run made. */
void ls_timed_work_clear (LsTimedWork *timed);
/* Counts the values that two devices have made, and those in which they differ. */
void ls_timed_work_compare (const LsTimedWork *expected, const LsTimedWork *found,
                            guint64 *compared, guint64 *differing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LsTimedWork, ls_timed_work_clear)
