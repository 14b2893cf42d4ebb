/* The work that is timed, which is a recipe or statistics, and what one device makes of it. */
#pragma once

#include "timing/timing.h"

/* Lets another thread end the run under way, and all later ones. */
typedef struct
{
  GMutex lock;
  gboolean pulled;
  LinseedJob *job;
} LsBrake;

void ls_brake_pull (LsBrake *brake);
/* Fails with LINSEED_ERROR_CANCELLED once it has been pulled. */
gboolean ls_brake_check (LsBrake *brake, GError **error);

typedef struct
{
  LinseedEngine *engine;
  const LinseedRecipe *recipe; /* NULL for statistics */
  LinseedImage *image;         /* in memory, unless every crop is the whole */
  LsBrake *brake;

  /* Of the last run. */
  LsRect crop;
  LinseedImage *result;
  LinseedStats *stats;
} LsAttempt;

/* An LsRunFunc, whose data is the attempt. */
gboolean ls_attempt_run (LsRect crop, LsRun *run, gpointer data, GError **error);
/* Frees what the last run made. */
void ls_attempt_clear (LsAttempt *attempt);
/* Counts the values that two attempts on one crop have made, and those in which they differ. */
void ls_attempt_compare (const LsAttempt *expected, const LsAttempt *found, guint64 *compared,
                         guint64 *differing);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LsAttempt, ls_attempt_clear)
