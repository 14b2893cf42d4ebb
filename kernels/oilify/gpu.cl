/* A thread slides a histogram of its own down one column. The histograms lie in shared memory as
 * [bin][thread], so that a warp's 16-byte updates never meet in a bank and need no atomics.
 *
 * For a pixel: 4 radius + 2 updates, and two visits to each bin between its darkest and lightest.
 */
#include "common/gpu/kernel.h"
#include "oilify/formulas.h"

typedef struct
{
  LS_SHARED int4 *entries;
  int lowest, highest; /* no bin outside them has votes */
  int excesses;        /* how many of its ballots have one */
} Histogram;

LS_INLINE LsPixel
entry_at (const Histogram *histogram, int bin)
{
  int4 quad = histogram->entries[bin * LS_THREADS];
  LsPixel entry = { { quad.x, quad.y, quad.z, quad.w } };

  return entry;
}

LS_INLINE void
count (Histogram *histogram, LsPacked ballot, int sign)
{
  int bin = ballot.words[3] & 255;
  LsPixel entry = entry_at (histogram, bin);

  histogram->entries[bin * LS_THREADS] = ls_quad (
      entry.c[0] + sign * ballot.words[0], entry.c[1] + sign * ballot.words[1],
      entry.c[2] + sign * ballot.words[2], entry.c[3] + sign * ls_oilify_votes (ballot.words[3]));
  histogram->excesses += ballot.words[3] < 0 ? sign : 0;
  if (sign > 0)
    {
      histogram->lowest = ls_min (histogram->lowest, bin);
      histogram->highest = ls_max (histogram->highest, bin);
    }
}

LS_INLINE LsValues
blend_bins (Histogram *histogram, const LsOilify *settings)
{
  LsValues blend = { { 0, 0, 0, 0 } };
  int first = histogram->lowest, last = histogram->highest;
  int most_votes = 0;

  histogram->lowest = settings->levels;
  histogram->highest = -1;
  for (int bin = first; bin <= last; bin++)
    {
      int votes = entry_at (histogram, bin).c[3];

      most_votes = ls_max (most_votes, votes);
      histogram->lowest = votes > 0 ? ls_min (histogram->lowest, bin) : histogram->lowest;
      histogram->highest = votes > 0 ? bin : histogram->highest;
    }

  float scale = ls_oilify_scale (most_votes);

  for (int bin = histogram->lowest; bin <= histogram->highest; bin++)
    ls_oilify_blend (&blend, entry_at (histogram, bin), scale, settings->exponent,
                     settings->min_share);
  return blend;
}

LS_INLINE void
oilify (const LsTask *task, const LsOilify *settings)
{
  LsPlane ballots = task->in[0];
  Histogram histogram = { (LS_SHARED int4 *) task->shared + LS_THREAD, settings->levels, -1, 0 };
  int x = task->tile.x + LS_THREAD;
  int radius = settings->radius;

  if (LS_THREAD >= task->tile.width)
    return;
  ballots.layout.format = ls_assume_format (ballots.layout.format, LS_FOR_WORKING4);
  for (int bin = 0; bin < settings->levels; bin++)
    histogram.entries[bin * LS_THREADS] = ls_quad (0, 0, 0, 0);

  for (int y = task->tile.y; y < task->tile.y + task->tile.height; y++)
    {
      for (int dx = -radius; dx <= radius; dx++)
        {
          int arc = settings->arcs[ls_max (dx, -dx)];
          LsPacked entering = ls_read_packed (&ballots, x + dx, y + arc);

          /* The old goes first, so that no sum ever holds more than a disc. */
          if (y > task->tile.y)
            count (&histogram, ls_read_packed (&ballots, x + dx, y - arc - 1), -1);
          else
            for (int dy = -arc; dy < arc; dy++)
              count (&histogram, ls_read_packed (&ballots, x + dx, y + dy), 1);
          count (&histogram, entering, 1);
        }

      LsValues excess = { { 0, 0, 0, 0 } };

      if (histogram.excesses > 0)
        excess = ls_oilify_blend_excess (&ballots, &task->in[1], x, y,
                                         (LS_SHARED const int32_t *) histogram.entries + 3,
                                         4 * LS_THREADS, settings);
      ls_write_pixel (&task->out, x, y,
                      ls_oilify_finish (blend_bins (&histogram, settings), excess,
                                        ls_load_pixel (&task->in[1], x, y), task->out.layout.format,
                                        settings->unit));
    }
}

LS_ENTRY (LsOilify, oilify, ANY, ANY)
