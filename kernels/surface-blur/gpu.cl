/* Large squares slide their histograms as in common/histogram/gpu.h. Each of a column's threads
 * then adds up one part of the sums, and if those are in doubt, one part of the square's taps. */
#include "common/histogram/gpu.h"
#include "surface-blur/formulas.h"

typedef struct
{
  LsPlane ballots;
  const LsSurface *settings;
  int channel, columns;

  LS_SHARED int32_t *histograms;  /* [bins][columns] */
  LS_SHARED LsSurfaceSums *parts; /* [LS_GROUP][columns] */
  LS_SHARED int *is_doubtful;     /* [columns] */
} Strip;

LS_INLINE void
count (const Strip *strip, int column, int x, int y, int sign)
{
  LsSurfacePlace place =
      ls_surface_place (ls_surface_read (&strip->ballots, x, y, strip->channel), strip->settings);
  float votes = ls_surface_read (&strip->ballots, x, y, ls_colors (strip->ballots.layout.format));
  int upper = ls_surface_upper_votes (place, votes);
  LS_SHARED int32_t *bin = strip->histograms + place.bin * strip->columns + column;

  ls_atomic_add (bin, ((int) votes - upper) * sign);
  if (upper != 0)
    ls_atomic_add (bin + strip->columns, upper * sign);
}

LS_INLINE void
blur_row (const LsTask *task, const Strip *strip, int y)
{
  const LsSurface *settings = strip->settings;
  int left = task->tile.x, channel = strip->channel, columns = strip->columns;

  LS_EACH_JOB (task, column, part, LS_GROUP)
    strip->parts[part * columns + column] = ls_surface_sum_bins (
        strip->histograms + column, columns, part,
        ls_surface_read (&strip->ballots, left + column, y, channel), settings);
  ls_barrier ();
  LS_EACH_JOB (task, column, job, 1)
    strip->is_doubtful[column] = ls_surface_doubts (
        strip->histograms + column, columns, ls_surface_join (strip->parts + column, columns),
        ls_surface_read (&strip->ballots, left + column, y, channel), settings);
  ls_barrier ();
  LS_EACH_JOB (task, column, part, LS_GROUP)
    {
      if (strip->is_doubtful[column])
        strip->parts[part * columns + column] =
            ls_surface_sum_taps (&strip->ballots, left + column, y, channel, part, settings);
    }
  ls_barrier ();
  LS_EACH_JOB (task, column, job, 1)
    {
      LsSurfaceSums sums = strip->is_doubtful[column]
                               ? ls_surface_join (strip->parts + column, columns)
                               : strip->parts[column];
      int sample = ls_read_sample (&task->in[1], left + column, y, channel);

      ls_write_color (&task->out, &task->in[1], left + column, y, channel,
                      ls_surface_finish (sample, ls_surface_shift (sums), task->out.layout.format));
    }
}

LS_INLINE void
surface_blur (const LsTask *task, const LsSurface *settings)
{
  Strip strip = { task->in[0], settings, 0, task->tile_width, task->shared };

  strip.parts = (LS_SHARED LsSurfaceSums *) (strip.histograms + settings->bins * strip.columns);
  strip.is_doubtful = (LS_SHARED int *) (strip.parts + LS_GROUP * strip.columns);

  for (; strip.channel < ls_colors (task->out.layout.format); strip.channel++)
    {
      ls_clear_words ((LS_SHARED uint32_t *) strip.histograms, settings->bins * strip.columns);
      ls_barrier ();
      for (int y = task->tile.y; y < task->tile.y + task->tile.height; y++)
        {
          LS_SLIDE (task, y, settings->radius, count, &strip)
          ls_barrier ();
          blur_row (task, &strip, y);
        }
    }
}

LS_ENTRY (LsSurface, surface_blur, ANY, ANY)
