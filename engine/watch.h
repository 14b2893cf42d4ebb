/* Progress and cancelling of one job. */
#pragma once

#include "common.h"

typedef struct
{
  int cancelled; /* atomic */
  LinseedProgressFunc progress;
  gpointer data;
  double done, total; /* of the request, in pixels made by all passes */
} LsWatch;

/* Counts pixels as made, on the request's own thread, and fails if the job has been cancelled. */
static inline gboolean
ls_watch_advance (LsWatch *watch, double pixels, GError **error)
{
  watch->done += pixels;
  if (watch->progress != NULL && pixels > 0)
    watch->progress (MIN (watch->done / watch->total, 1), watch->data);
  return !g_atomic_int_get (&watch->cancelled)
         || ls_fail (error, LINSEED_ERROR_CANCELLED, _("cancelled"));
}
