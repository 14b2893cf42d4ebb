#include "timing/timing.h"

/* Few enough that even "serial" is soon done with the largest brush. */
#define FIRST_CROP 1024
/* A crop grows until it takes this share of the longest run. */
#define CROP_SHARE 0.15

static double
area (LsRect rect)
{
  return (double) rect.width * rect.height;
}

LsRect
ls_stopwatch_crop (const LsStopwatch *stopwatch, double pixels)
{
  int width = stopwatch->width, height = stopwatch->height;
  double down = CLAMP (MAX (sqrt (pixels), stopwatch->min_height), 1, height);
  LsRect crop = { .width =
                      (int) CLAMP (MAX (ceil (pixels / down), stopwatch->min_width), 1, width) };

  crop.height = (int) CLAMP (MAX (ceil (pixels / crop.width), stopwatch->min_height), 1, height);
  crop.x = (width - crop.width) / 2;
  crop.y = (height - crop.height) / 2;
  return crop;
}

static gboolean
run_once (const LsStopwatch *stopwatch, LsRect crop, LsRun *run, GError **error)
{
  *run = (LsRun){ NULL, { -1, -1, -1, -1 } };
  return stopwatch->run (crop, run, stopwatch->data, error);
}

typedef struct
{
  double pixels, milliseconds;
} Probe;

/* What a crop's time is multiplied by to give the whole image's. The first, smallest crop shows
 * the part of that time which does not grow with the image. */
static double
extrapolate (Probe first, Probe crop, double pixels)
{
  double fixed = 0;

  if (crop.pixels > first.pixels)
    fixed = (first.milliseconds * crop.pixels - crop.milliseconds * first.pixels)
            / (crop.pixels - first.pixels);

  double share = CLAMP (fixed / MAX (crop.milliseconds, 1e-9), 0, 0.75);

  return share + (1 - share) * pixels / crop.pixels;
}

/* Tries ever larger crops, until one shows that the whole image can be timed or that it cannot. */
static gboolean
choose_crop (const LsStopwatch *stopwatch, LinseedTiming *timing, Probe *first, GError **error)
{
  double whole = area (timing->crop), enough = CROP_SHARE * stopwatch->longest;

  for (LsRect crop = ls_stopwatch_crop (stopwatch, FIRST_CROP); 2 * area (crop) < whole;)
    {
      LsRun run, again;

      if (!run_once (stopwatch, crop, &run, error))
        return FALSE;

      Probe probe = { area (crop), run.milliseconds[LINSEED_PHASE_TOTAL] };

      /* The times that decide must not be those of a driver's compiler, or of a hiccup. */
      if (first->pixels == 0 || probe.milliseconds >= enough)
        {
          if (!run_once (stopwatch, crop, &again, error))
            return FALSE;
          probe.milliseconds = MIN (probe.milliseconds, again.milliseconds[LINSEED_PHASE_TOTAL]);
        }
      if (first->pixels == 0)
        *first = probe;
      /* A small crop stays in the caches, so it settles only what is beyond doubt. */
      if (probe.milliseconds * whole / probe.pixels <= enough)
        break;

      /* It takes two sizes to tell what grows from what does not. */
      gboolean is_first = probe.pixels == first->pixels;

      if (probe.milliseconds >= enough + (is_first ? enough : MIN (first->milliseconds, enough)))
        {
          timing->is_estimate =
              probe.milliseconds * extrapolate (*first, probe, whole) > stopwatch->longest;
          timing->crop = timing->is_estimate ? crop : timing->crop;
          break;
        }
      crop =
          ls_stopwatch_crop (stopwatch, probe.pixels
                                            * CLAMP (1.5 * enough / MAX (probe.milliseconds, 1e-9),
                                                     is_first ? 4 : 2, 16));
    }
  return TRUE;
}

/* Short runs are the noisiest, and the cheapest to repeat. */
static guint
count_runs (const LsStopwatch *stopwatch, const GArray *totals)
{
  if (stopwatch->runs > 0)
    return stopwatch->runs;
  if (totals->len == 0)
    return 1;

  double first = g_array_index (totals, double, 0);

  return first < 2 ? 25 : first < 300 ? 5 : 3;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static gboolean
take_runs (const LsStopwatch *stopwatch, LinseedTiming *timing, GError **error)
{
  /* A crop is warm from its probe. */
  gboolean warm = timing->is_estimate;

  while (timing->runs[0]->len < count_runs (stopwatch, timing->runs[LINSEED_PHASE_TOTAL]))
    {
      LsRun run;

      if (!run_once (stopwatch, timing->crop, &run, error))
        return FALSE;

      /* When "auto" moves to another device, the count starts again. */
      gboolean counts = warm && (timing->device == NULL || run.device == timing->device);

      for (int phase = 0; phase < LS_N_PHASES; phase++)
        if (counts)
          g_array_append_val (timing->runs[phase], run.milliseconds[phase]);
        else
          g_array_set_size (timing->runs[phase], 0);
      timing->device = run.device;
      warm = TRUE;
    }
  for (int phase = 0; phase < LS_N_PHASES; phase++)
    g_array_sort (timing->runs[phase], compare_doubles);
  return TRUE;
}

LinseedTiming *
ls_stopwatch_run (const LsStopwatch *stopwatch, GError **error)
{
  g_autoptr (LinseedTiming) timing = g_new (LinseedTiming, 1);
  LsRect whole = { 0, 0, stopwatch->width, stopwatch->height };
  Probe first = { 0 };

  *timing = (LinseedTiming){ .crop = whole, .scale = 1, .cold_start = -1 };
  for (int phase = 0; phase < LS_N_PHASES; phase++)
    timing->runs[phase] = g_array_new (FALSE, FALSE, sizeof (double));
  if ((stopwatch->longest > 0 && !choose_crop (stopwatch, timing, &first, error))
      || !take_runs (stopwatch, timing, error))
    return NULL;

  double median = linseed_timing_get_milliseconds (timing, LINSEED_PHASE_TOTAL, 0.5);

  if (timing->is_estimate)
    timing->scale = extrapolate (first, (Probe){ area (timing->crop), median }, area (whole));
  return g_steal_pointer (&timing);
}

void
linseed_timing_free (LinseedTiming *timing)
{
  for (int phase = 0; phase < LS_N_PHASES; phase++)
    g_array_unref (timing->runs[phase]);
  g_free (timing);
}

const LinseedDevice *
linseed_timing_get_device (const LinseedTiming *timing)
{
  return timing->device;
}

guint
linseed_timing_get_runs (const LinseedTiming *timing)
{
  return timing->runs[LINSEED_PHASE_TOTAL]->len;
}

double
linseed_timing_get_milliseconds (const LinseedTiming *timing, LinseedPhase phase, double quantile)
{
  g_return_val_if_fail ((guint) phase < LS_N_PHASES && quantile >= 0 && quantile <= 1, -1);

  const GArray *runs = timing->runs[phase];
  double place = quantile * (runs->len - 1);
  double below = g_array_index (runs, double, (guint) floor (place));
  double above = g_array_index (runs, double, (guint) ceil (place));

  return below < 0 ? -1 : timing->scale * (below + (above - below) * (place - floor (place)));
}

gboolean
linseed_timing_get_crop (const LinseedTiming *timing, int *width, int *height)
{
  *width = timing->crop.width;
  *height = timing->crop.height;
  return timing->is_estimate;
}

double
linseed_timing_get_cold_start (const LinseedTiming *timing)
{
  return timing->cold_start;
}

const LinseedDevice *
linseed_timing_get_agreement (const LinseedTiming *timing, guint64 *compared, guint64 *differing)
{
  *compared = timing->compared;
  *differing = timing->differing;
  return timing->reference;
}
