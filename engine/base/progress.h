/* Progress and cancelling of one job. */
#pragma once

#include "base/common.h"

typedef struct
{
  int cancelled; /* atomic */
  LinseedProgressFunc progress;
  gpointer data;
  double done, total;   /* of the piece being rendered, in pixels made by all passes */
  double before, after; /* the shares of the request that lie in other pieces */
  double reported;      /* never goes back, even where a piece is rendered again */
} LsWatch;

/* Counts pixels as made, on the request's own thread, and fails if the job has been cancelled. */
static inline gboolean
ls_watch_advance (LsWatch *watch, double pixels, GError **error)
{
  watch->done += pixels;
  if (watch->progress != NULL && pixels > 0)
    {
      double share = (1 - watch->before - watch->after) * watch->done / watch->total;

      watch->reported = CLAMP (watch->before + share, watch->reported, 1);
      watch->progress (watch->reported, watch->data);
    }
  return !g_atomic_int_get (&watch->cancelled)
         || ls_fail (error, LINSEED_ERROR_CANCELLED, _ ("cancelled"));
}
