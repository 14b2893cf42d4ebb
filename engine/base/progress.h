/* Progress and cancelling of one job. */
#pragma once

#include "base/common.h"

typedef struct
{
  int cancelled; /* atomic */
  LinseedProgressFunc report;
  gpointer data;
  double done, total;   /* of the piece being rendered, in pixels made by all passes */
  double before, after; /* the shares of the request that lie in other pieces */
  double reported;      /* never goes back, even where a piece is rendered again */
} LsProgress;

/* Counts pixels as made, on the request's own thread, and fails if the job has been cancelled. */
static inline gboolean
ls_progress_advance (LsProgress *progress, double pixels, GError **error)
{
  progress->done += pixels;
  if (progress->report != NULL && pixels > 0)
    {
      double share = (1 - progress->before - progress->after) * progress->done / progress->total;

      progress->reported = CLAMP (progress->before + share, progress->reported, 1);
      progress->report (progress->reported, progress->data);
    }
  return !g_atomic_int_get (&progress->cancelled)
         || ls_fail (error, LINSEED_ERROR_CANCELLED, _ ("cancelled"));
}
