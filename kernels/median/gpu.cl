/* Up to radius 2, a thread takes a pixel through a sorting network in its registers.
 *
 * Larger squares slide a histogram of the keys' first byte (common/histogram/gpu.h), which settles
 * 8-bit samples. For each further byte, the block goes once through the pixels that the row's
 * windows hold between them, and counts those that agree with a median so far. For a sample and a
 * strip of w columns, that is (1 + 2 radius / w) (2 radius + 1) reads. */
#include "common/histogram/gpu.h"
#include "median/network.h"

LS_INLINE uint32_t
read_key (const LsPlane *in, int x, int y, int channel)
{
  return ls_median_key (ls_read_sample (in, x, y, channel), in->layout.format);
}

LS_INLINE uint32_t
read_votes (const LsPlane *in, int x, int y)
{
  LsFormat format = in->layout.format;
  int alpha = ls_has_alpha (format) ? ls_read_sample (in, x, y, format.channels - 1) : 0;
  LsPixel pixel = { { alpha, alpha, alpha, alpha } };

  return ls_votes (pixel, format);
}

/* For unequal votes: the greatest key that less than the rank lies below, a bit at a time. */
LS_INLINE uint32_t
search_bits (const uint32_t *keys, const uint32_t *votes, int count, uint32_t rank, int bits)
{
  uint32_t median = 0;

  for (uint32_t bit = 1u << (bits - 1); bit != 0; bit >>= 1)
    {
      uint32_t below = 0;

      LS_UNROLLED (i, count)
        below += keys[i] < (median | bit) ? votes[i] : 0;
      median |= below < rank ? bit : 0;
    }
  return median;
}

LS_INLINE uint32_t
sort_square (uint32_t *keys, int side)
{
  LS_UNROLLED (row, side)
    ls_merge_runs (keys + row * side, side, 1, 4);
  ls_merge_runs (keys + side, side - 1, side, 4);
  return ls_pick_middle (keys, keys + side, side, 4);
}

LS_INLINE void
small_median (const LsTask *task, int radius)
{
  const LsPlane *in = &task->in[0];
  LsFormat format = in->layout.format;
  int side = 2 * radius + 1;
  int x = task->tile.x + LS_THREAD % task->tile_width,
      y = task->tile.y + LS_THREAD / task->tile_width;
  uint32_t votes[25], keys[25], total = 0, differences = 0;

  if (x >= task->tile.x + task->tile.width || y >= task->tile.y + task->tile.height)
    return;
  LS_UNROLLED (i, side * side)
    {
      votes[i] = read_votes (in, x - radius + i % side, y - radius + i / side);
      total += votes[i];
      differences |= votes[i] ^ votes[0];
    }
  for (int c = 0; c < ls_colors (format); c++)
    {
      LS_UNROLLED (i, side * side)
        keys[i] = read_key (in, x - radius + i % side, y - radius + i / side, c);

      uint32_t median = total == 0 ? keys[side * side / 2]
                        : differences == 0
                            ? sort_square (keys, side)
                            : search_bits (keys, votes, side * side, ls_median_rank (total),
                                           8 * ls_sample_size (format));

      ls_write_color (&task->out, in, x, y, c, ls_median_sample (median, format));
    }
}

LS_INLINE void
median_of_9 (const LsTask *task, const LsMedian *settings)
{
  small_median (task, 1);
}

LS_INLINE void
median_of_25 (const LsTask *task, const LsMedian *settings)
{
  small_median (task, 2);
}

typedef struct
{
  const LsPlane *in;
  int channel, radius, columns;
  int first_shift; /* brings a key's first byte down */

  LS_SHARED uint32_t *sliding; /* [256][columns] */
  LS_SHARED uint32_t *groups;  /* [LS_GROUP][columns], the votes of that many bins each */
  LS_SHARED uint32_t *medians; /* [columns], their bytes so far */
  LS_SHARED uint32_t *ranks;   /* [columns], the votes to reach among the keys that start so */
  LS_SHARED uint32_t *further; /* [256][columns], of the next byte */
  LS_SHARED uint32_t *owners;  /* [256], a bit for each column whose median so far ends in this */
} Strip;

LS_INLINE void
count_first_byte (const Strip *strip, int column, int x, int y, int sign)
{
  uint32_t bin = read_key (strip->in, x, y, strip->channel) >> strip->first_shift;

  ls_atomic_add (strip->sliding + bin * strip->columns + column,
                 read_votes (strip->in, x, y) * sign);
}

/* Adds a byte to each column's median. A rank of 0 stands for a window without votes. */
LS_INLINE void
pick_bytes (const LsTask *task, const Strip *strip, LS_SHARED const uint32_t *histogram,
            int is_first)
{
  LS_EACH_JOB (task, column, group, LS_GROUP)
    {
      uint32_t sum = 0;

      for (int bin = group * LS_GROUP; bin < (group + 1) * LS_GROUP; bin++)
        sum += histogram[bin * strip->columns + column];
      strip->groups[group * strip->columns + column] = sum;
    }
  ls_barrier ();
  LS_EACH_JOB (task, column, job, 1)
    {
      uint32_t total = 0;
      int bin = 0;

      for (int group = 0; group < LS_GROUP; group++)
        total += strip->groups[group * strip->columns + column];

      uint32_t rank = is_first ? ls_median_rank (total) : strip->ranks[column];

      for (; strip->groups[bin * strip->columns + column] < rank; bin++)
        rank -= strip->groups[bin * strip->columns + column];
      for (bin *= LS_GROUP; histogram[bin * strip->columns + column] < rank; bin++)
        rank -= histogram[bin * strip->columns + column];
      strip->medians[column] = (is_first ? 0 : strip->medians[column] << 8) | bin;
      strip->ranks[column] = rank;
    }
  ls_barrier ();
}

/* Makes the histograms of the byte at this shift, of the keys that start as a column's median. */
LS_INLINE void
count_further_byte (const LsTask *task, const Strip *strip, int y, int shift)
{
  int margins = 2 * strip->radius, span = task->tile.width + margins;

  /* The owners follow. */
  ls_clear_words (strip->further, 256 * (strip->columns + 1));
  ls_barrier ();
  LS_EACH_JOB (task, column, job, 1)
    ls_atomic_add (strip->owners + (strip->medians[column] & 255), 1u << column);
  ls_barrier ();
  for (int i = LS_THREAD; i < span * (margins + 1); i += LS_THREADS)
    {
      int u = i % span, x = task->tile.x - strip->radius + u, v = y - strip->radius + i / span;
      uint32_t key = read_key (strip->in, x, v, strip->channel) >> shift;
      uint32_t owners = strip->owners[key >> 8 & 255];

      for (int column = ls_max (u - margins, 0); column <= ls_min (u, 31) && owners >> column != 0;
           column++)
        if ((owners >> column & 1) != 0 && strip->medians[column] == key >> 8)
          ls_atomic_add (strip->further + (key & 255) * strip->columns + column,
                         read_votes (strip->in, x, v));
    }
  ls_barrier ();
}

LS_INLINE void
median (const LsTask *task, const LsMedian *settings)
{
  LsFormat format = task->in[0].layout.format;
  Strip strip = { &task->in[0], 0, settings->radius, task->tile_width,
                  8 * (ls_sample_size (format) - 1) };

  strip.sliding = (LS_SHARED uint32_t *) task->shared;
  strip.groups = strip.sliding + 256 * strip.columns;
  strip.medians = strip.groups + LS_GROUP * strip.columns;
  strip.ranks = strip.medians + strip.columns;
  strip.further = strip.ranks + strip.columns;
  strip.owners = strip.further + 256 * strip.columns;

  for (; strip.channel < ls_colors (format); strip.channel++)
    {
      ls_clear_words (strip.sliding, 256 * strip.columns);
      ls_barrier ();
      for (int y = task->tile.y; y < task->tile.y + task->tile.height; y++)
        {
          LS_SLIDE (task, y, strip.radius, count_first_byte, &strip)
          ls_barrier ();
          pick_bytes (task, &strip, strip.sliding, 1);
          for (int shift = strip.first_shift - 8; shift >= 0; shift -= 8)
            {
              count_further_byte (task, &strip, y, shift);
              pick_bytes (task, &strip, strip.further, 0);
            }
          LS_EACH_JOB (task, column, job, 1)
            {
              int x = task->tile.x + column;

              ls_write_color (&task->out, strip.in, x, y, strip.channel,
                              strip.ranks[column] > 0
                                  ? ls_median_sample (strip.medians[column], format)
                                  : ls_read_sample (strip.in, x, y, strip.channel));
            }
        }
    }
}

LS_ENTRY (LsMedian, median_of_9, ANY, ANY)
LS_ENTRY (LsMedian, median_of_25, ANY, ANY)
LS_ENTRY (LsMedian, median, ANY, ANY)
