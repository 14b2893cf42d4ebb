/* A reduction in three levels. A thread walks down four columns, and sums in registers for as long
 * as the slot stays the same, so that flat areas do not queue for one address. A block sums in
 * shared memory, and then adds the parts that are not 0 to the tally.
 *
 * For a pixel: one read of device memory, and at most one shared atomic for each part. */
#include "common/gpu/kernel.h"
#include "common/stats/gpu.h"

typedef struct
{
  int slot;
  uint32_t parts[LS_MAX_PARTS];
  uint32_t extremes[2];
} Streak;

LS_INLINE void
end_streak (Streak *streak, LS_SHARED uint32_t *parts, LsFormat format)
{
  LS_UNROLLED (part, LS_MAX_PARTS)
    {
      if (part < ls_parts (format) && streak->parts[part] != 0)
        ls_atomic_add (parts + ls_part_index (format, 0, part, streak->slot), streak->parts[part]);
      streak->parts[part] = 0;
    }
}

/* Counts the channels from first up to end. */
LS_INLINE void
count_columns (const LsTask *task, const LsStats *settings, int first, int end)
{
  LsFormat format = task->in[0].layout.format;
  LS_SHARED uint32_t *extremes = (LS_SHARED uint32_t *) task->shared;
  LS_SHARED uint32_t *parts = extremes + LS_EXTREMES;
  int x = task->tile.x + 4 * LS_THREAD;
  int columns = task->tile.x + task->tile.width - x;
  int bottom = task->tile.y + task->tile.height;
  Streak streaks[4] = { { 0 } };
  LsPacked ahead[4];

  if (columns <= 0)
    return;
  ls_read_four (&task->in[0], x, task->tile.y, ahead);
  for (int y = task->tile.y; y < bottom; y++)
    {
      LsPixel pixels[4];

      LS_UNROLLED (i, 4)
        pixels[i] = ls_unpack (ahead[i], format);
      ls_read_four (&task->in[0], x, ls_min (y + 1, bottom - 1), ahead);
      LS_UNROLLED (i, 4)
        {
          if (i >= columns
              || (settings->masked && !ls_is_selected (*ls_pixel_at (&task->in[1], x + i, y))))
            continue;
          LS_EACH_CHANNEL (c, format.channels)
            {
              int slot = ls_slot (pixels[i].c[c], format);

              if (c < first || c >= end)
                continue;
              if (slot != streaks[c].slot)
                end_streak (&streaks[c], parts + ls_part_index (format, c - first, 0, 0), format);
              streaks[c].slot = slot;
              ls_count_detail (streaks[c].parts, ls_detail (pixels[i].c[c], format));
              ls_widen_extremes (streaks[c].extremes, pixels[i].c[c], format);
            }
        }
    }

  LS_EACH_CHANNEL (c, end)
    if (c >= first)
      {
        end_streak (&streaks[c], parts + ls_part_index (format, c - first, 0, 0), format);
        LS_UNROLLED (i, 2)
          ls_atomic_max (extremes + 2 * c + i, streaks[c].extremes[i]);
      }
}

/* OpenCL 1.2 has no 64-bit atomics. Whoever makes the low word wrap brings the carry. */
LS_INLINE void
add_to_tally (LS_GLOBAL uint64_t *part, uint32_t amount)
{
  LS_GLOBAL uint32_t *words = (LS_GLOBAL uint32_t *) part;

  if (amount != 0 && ls_atomic_add (words, amount) + amount < amount)
    ls_atomic_add (words + 1, 1u);
}

LS_INLINE void
stats (const LsTask *task, const LsStats *given)
{
  LsStats settings = *given;
  LsFormat format = task->in[0].layout.format;
  LS_GLOBAL LsTally *tally = (LS_GLOBAL LsTally *) task->out.pixels;
  LS_SHARED uint32_t *shared = (LS_SHARED uint32_t *) task->shared;

  for (int first = 0; first < format.channels; first += task->depth)
    {
      int end = ls_min (first + task->depth, format.channels);
      int words = LS_EXTREMES + ls_part_index (format, end - first, 0, 0);

      for (int i = LS_THREAD; i < words; i += LS_THREADS)
        shared[i] = 0;
      ls_barrier ();
      count_columns (task, &settings, first, end);
      ls_barrier ();

      /* A thread reads the words that it will clear, so no barrier need follow. */
      for (int i = LS_THREAD; i < words; i += LS_THREADS)
        if (i < LS_EXTREMES)
          ls_atomic_max (&tally->extremes[i / 2][i % 2], shared[i]);
        else
          add_to_tally (&tally->parts[ls_part_index (format, first, 0, i - LS_EXTREMES)],
                        shared[i]);
    }
}

#define STATS_ENTRY(name, from, to) LS_ENTRY (LsStats, name, from, to)
LS_STATS_VARIANTS (STATS_ENTRY)
