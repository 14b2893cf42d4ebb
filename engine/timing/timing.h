/* Repeated runs of any work, on the whole image or, where that would take too long, on a crop. */
#pragma once

#include "base/image.h"

typedef struct
{
  const LinseedDevice *device; /* NULL for work that is not the engine's */
  double milliseconds[LS_N_PHASES];
} LsRun;

/* Does the work on the crop as if that were the whole image. The phases come in as -1. */
typedef gboolean (*LsRunFunc) (LsRect crop, LsRun *run, gpointer data, GError **error);

typedef struct
{
  LsRunFunc run;
  gpointer data;
  int width, height;
  /* Where a pixel's cost depends on the length of its row or column, crops keep this much of it. */
  int min_width, min_height;
  guint runs;     /* 0 for as many as suit the work */
  double longest; /* the milliseconds that one run may take, or 0 for any time */
} LsStopwatch;

struct LinseedTiming
{
  const LinseedDevice *device;
  GArray *runs[LS_N_PHASES]; /* milliseconds, in order of size */
  LsRect crop;               /* what was timed */
  gboolean is_estimate;
  double scale; /* from the crop's times to the image's */

  double cold_start;
  const LinseedDevice *reference;
  guint64 compared, differing;
};

/* The last call of the work is on the timing's crop. */
LinseedTiming *ls_stopwatch_run (const LsStopwatch *stopwatch, GError **error);
/* About this many pixels from the middle of the image. */
LsRect ls_stopwatch_crop (const LsStopwatch *stopwatch, double pixels);
