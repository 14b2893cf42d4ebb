/* A block takes a segment of one row, and halves it again and again: the best sites of the pixels
 * that are done bound those of the pixels between them. A thread searches a short range of sites
 * alone; long ones are listed, and then shared out among teams.
 *
 * For a pixel: about one site for each halving, read through the cache from 3 bits a pixel. */
#include "common/gpu/kernel.h"
#include "distance/gpu.h"

#define TEAM 32
#define LONG_RANGE 32

LS_INLINE void
mask (const LsTask *task, const LsDistance *settings)
{
  if (LS_THREAD < task->tile.width)
    ls_make_word (&task->in[0], &task->out, task->tile.x + LS_THREAD, task->tile.y, *settings);
}

LS_INLINE void
columns (const LsTask *task, const LsDistance *settings)
{
  if (LS_THREAD < task->tile.width)
    ls_scan_column (&task->in[0], &task->out, task->tile.x + LS_THREAD, task->tile, *settings);
}

typedef struct
{
  int x, y, count;
  int step; /* the pixels at multiples of twice this are done */
  LS_SHARED LsCosts *costs;
  LS_SHARED int *bids, *sites, *list, *listed;
} Segment;

typedef struct
{
  LsCosts cost;
  int site;
} Bid;

typedef struct
{
  int first, last;
} Range;

LS_INLINE Segment
make_segment (const LsTask *task, int x, int count)
{
  Segment segment = { x, task->tile.y, count };

  segment.costs = (LS_SHARED LsCosts *) task->shared;
  segment.bids = task->shared + 2 * LS_THREADS;
  segment.sites = segment.bids + LS_THREADS;
  segment.listed = segment.sites + task->depth;
  segment.list = segment.listed + 1;
  return segment;
}

LS_INLINE LsCosts
cost_of (const LsTask *task, const Segment *segment, int i, int site, LsDistance settings)
{
  return ls_cost (segment->x + i - site, ls_read_gap (&task->in[0], site, segment->y, settings),
                  settings.metric);
}

LS_INLINE Range
find_range (const LsTask *task, const Segment *segment, int i, LsDistance settings)
{
  int x = segment->x + i, gap = ls_read_gap (&task->in[0], x, segment->y, settings);
  Range range = { i > 0 ? segment->sites[i - segment->step] : -settings.bordered,
                  i + segment->step < segment->count ? segment->sites[i + segment->step]
                                                     : settings.width - 1 + settings.bordered };

  range.first = ls_max (range.first, x - gap);
  range.last = ls_min (range.last, x + gap);
  return range;
}

LS_INLINE Bid
search (const LsTask *task, const Segment *segment, int i, Range range, int stride,
        LsDistance settings)
{
  Bid best = { (LsCosts) 1 << 62 };

  for (int site = range.first; site <= range.last; site += stride)
    {
      Bid bid = { cost_of (task, segment, i, site, settings), site };

      if (bid.cost < best.cost)
        best = bid;
    }
  return best;
}

LS_INLINE void
search_in_teams (const LsTask *task, const Segment *segment, LsDistance settings)
{
  int team = ls_min (TEAM, LS_THREADS), teams = LS_THREADS / team, member = LS_THREAD % team;
  int listed = *segment->listed;

  for (int done = 0; done < listed; done += teams)
    {
      int own = done + LS_THREAD / team;
      int i = own < ls_min (listed, done + teams) ? segment->list[own] : -1;

      if (i >= 0)
        {
          Range range = find_range (task, segment, i, settings);

          range.first += member;

          Bid bid = search (task, segment, i, range, team, settings);

          segment->costs[LS_THREAD] = bid.cost;
          segment->bids[LS_THREAD] = bid.site;
        }
      ls_barrier ();
      if (i >= 0 && member == 0)
        {
          int best = LS_THREAD;

          for (int other = LS_THREAD + 1; other < LS_THREAD + team; other++)
            best = segment->costs[other] < segment->costs[best] ? other : best;
          segment->sites[i] = segment->bids[best];
        }
      ls_barrier ();
    }
}

LS_INLINE void
find_sites (const LsTask *task, Segment *segment, LsDistance settings)
{
  /* The first step is longer than the segment, and does only its first pixel. */
  for (segment->step = task->depth; segment->step > 0; segment->step /= 2)
    {
      int step = segment->step;

      if (LS_THREAD == 0)
        *segment->listed = 0;
      ls_barrier ();
      for (int i = step % task->depth + 2 * step * LS_THREAD; i < segment->count;
           i += 2 * step * LS_THREADS)
        {
          Range range = find_range (task, segment, i, settings);

          if (range.last - range.first < LONG_RANGE)
            segment->sites[i] = search (task, segment, i, range, 1, settings).site;
          else
            segment->list[ls_atomic_add (segment->listed, 1)] = i;
        }
      ls_barrier ();
      search_in_teams (task, segment, settings);
      ls_barrier ();
    }
}

LS_INLINE float
distance_at (const LsTask *task, const Segment *segment, int i, LsDistance settings)
{
  return ls_distance_of (cost_of (task, segment, i, segment->sites[i], settings), settings.metric);
}

/* Of all the threads' values, none of them negative, so that their bits are in order too. */
LS_INLINE void
write_maximum (const LsTask *task, float value)
{
  ls_barrier ();
  if (LS_THREAD == 0)
    *task->shared = 0;
  ls_barrier ();
  ls_atomic_min (task->shared, -ls_bits (value));
  ls_barrier ();
  if (LS_THREAD == 0)
    *(LS_GLOBAL int *) ls_pixel_at (&task->out, 0, task->tile.y) = -*task->shared;
}

LS_INLINE void
peaks (const LsTask *task, const LsDistance *given)
{
  LsDistance settings = *given;
  float peak = 0;

  for (int x = 0; x < settings.width; x += task->depth)
    {
      Segment segment = make_segment (task, x, ls_min (task->depth, settings.width - x));

      find_sites (task, &segment, settings);
      for (int i = LS_THREAD; i < segment.count; i += LS_THREADS)
        peak = ls_at_least (distance_at (task, &segment, i, settings), peak);
    }
  write_maximum (task, peak);
}

LS_INLINE void
largest (const LsTask *task, const LsDistance *settings)
{
  float peak = 0;

  for (int y = LS_THREAD; y < settings->height; y += LS_THREADS)
    peak = ls_at_least (*(LS_GLOBAL const float *) ls_pixel_at (&task->in[0], 0, y), peak);
  write_maximum (task, peak);
}

LS_INLINE void
rows (const LsTask *task, const LsDistance *given)
{
  LsDistance settings = *given;
  Segment segment = make_segment (task, task->tile.x, task->tile.width);
  float white = ls_read_largest (&task->in[1], settings);

  find_sites (task, &segment, settings);
  for (int i = LS_THREAD; i < segment.count; i += LS_THREADS)
    ls_write_pixel (&task->out, segment.x + i, segment.y,
                    ls_distance_pixel (distance_at (task, &segment, i, settings), white,
                                       task->out.layout.format, settings));
}

LS_ENTRY (LsDistance, mask, ANY, ANY)
LS_ENTRY (LsDistance, columns, ANY, ANY)
LS_ENTRY (LsDistance, peaks, ANY, ANY)
LS_ENTRY (LsDistance, largest, ANY, ANY)
LS_ENTRY (LsDistance, rows, ANY, ANY)
