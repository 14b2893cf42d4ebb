/* Both sorts run in shared memory, on tokens, and move each pixel once at the end. */
#include "common/gpu/kernel.h"
#include "pixel-sort/gpu.h"

LS_INLINE LsPixel
read_pixel (const LsTask *task, const LsSortWindow *window, int line, int position,
            LsPixelSort settings)
{
  LsSpot spot = ls_sort_spot (window, line, position, settings);

  return ls_unpack (ls_read_packed (&task->in[0], spot.x, spot.y), task->in[0].layout.format);
}

LS_INLINE int
read_key (const LsTask *task, const LsSortWindow *window, int line, int position,
          LsPixelSort settings)
{
  return ls_sort_key (read_pixel (task, window, line, position, settings),
                      task->in[0].layout.format);
}

LS_INLINE void
move_pixel (const LsTask *task, const LsSortWindow *window, int line, int from, int to,
            LsPixelSort settings)
{
  LsSpot spot = ls_sort_spot (window, line, to, settings);

  ls_write_pixel (&task->out, spot.x, spot.y, read_pixel (task, window, line, from, settings));
}

/* Odd-even transposition. A block holds its lines with a margin as wide as the rounds, so it needs
 * nothing from other blocks. The threads share out the pairs, and meet at a barrier after each
 * round. Even and odd places lie apart, with the lines interleaved, so no two threads of a warp
 * meet in one bank.
 *
 * For a pixel and a round: one read and one write of shared memory. */
LS_INLINE void
odd_even (const LsTask *task, const LsPixelSort *given)
{
  LsPixelSort settings = *given;
  LsSortWindow window = ls_sort_window (task->tile, &task->out.layout, settings);
  int lines = window.lines, pairs = ls_window_pairs (&window);
  LS_SHARED float *evens = (LS_SHARED float *) task->shared, *odds = evens + (pairs + 1) * lines;

  for (int i = LS_THREAD; i < (2 * pairs + 1) * lines; i += LS_THREADS)
    {
      int place = i / lines, line = i % lines, position = window.origin + place;

      (place % 2 == 0 ? evens : odds)[place / 2 * lines + line] =
          position >= window.from && position < window.end
              ? ls_sort_token (read_key (task, &window, line, position, settings), place, settings)
              : ls_from_bits (LS_HELD);
    }
  ls_barrier ();

  for (int round = 0; round < settings.rounds; round++)
    {
      LS_SHARED float *firsts = round % 2 == 0 ? evens : odds;
      LS_SHARED float *seconds = round % 2 == 0 ? odds : evens + lines;
      int end = ls_end_pair (&window, settings.rounds - round) * lines;

      for (int i = ls_first_pair (&window, settings.rounds - round) * lines + LS_THREAD; i < end;
           i += LS_THREADS)
        {
          float first = firsts[i], second = seconds[i];

          if (second < first)
            {
              firsts[i] = second;
              seconds[i] = first;
            }
        }
      ls_barrier ();
    }

  for (int i = LS_THREAD; i < window.count * lines; i += LS_THREADS)
    {
      int to = window.start + i / lines, line = i % lines, place = to - window.origin;
      float token = (place % 2 == 0 ? evens : odds)[place / 2 * lines + line];

      move_pixel (task, &window, line, window.origin + ls_token_place (token), to, settings);
    }
}

/* The full sort. A block sorts a chunk of one line, by a bitonic network. Each pixel of the runs
 * that go on beyond the chunk is then looked up in it, which tells how many pixels pass each of the
 * chunk's. So no block waits for another, and none needs memory outside itself.
 *
 * For a pixel: 33 comparisons, and 11 for each other chunk that its run crosses. */
typedef struct
{
  int from, count, size; /* the size is a power of two */
  LS_SHARED int64_t *entries;
  LS_SHARED int *counters, *totals, *ends;
} Chunk;

/* Runs are counted within the chunk. A held pixel leads its run, with the key -1. */
LS_INLINE int64_t
make_entry (int run, int key, int place)
{
  return (int64_t) run << 32 | ((key + 1) << LS_CHUNK_BITS | place);
}

/* Makes each counter the sum of those up to itself. */
LS_INLINE void
sum_counters (const Chunk *chunk)
{
  int share = (chunk->size - 1) / LS_THREADS + 1;
  int first = LS_THREAD * share, end = ls_min (first + share, chunk->size);
  int total = 0;

  ls_barrier ();
  for (int i = first; i < end; i++)
    total += chunk->counters[i];
  chunk->totals[LS_THREAD] = total;
  ls_barrier ();

  total = 0;
  for (int thread = 0; thread < LS_THREAD; thread++)
    total += chunk->totals[thread];
  for (int i = first; i < end; i++)
    chunk->counters[i] = total += chunk->counters[i];
  ls_barrier ();
}

LS_INLINE void
sort_entries (const Chunk *chunk)
{
  for (int merged = 2; merged <= chunk->size; merged *= 2)
    for (int gap = merged / 2; gap > 0; gap /= 2)
      {
        for (int pair = LS_THREAD; pair < chunk->size / 2; pair += LS_THREADS)
          {
            int i = 2 * pair - (pair & (gap - 1));
            int64_t first = chunk->entries[i], second = chunk->entries[i + gap];

            if ((second < first) == ((i & merged) == 0))
              {
                chunk->entries[i] = second;
                chunk->entries[i + gap] = first;
              }
          }
        ls_barrier ();
      }
}

LS_INLINE int
count_entries_below (const Chunk *chunk, int64_t entry)
{
  int below = 0;

  for (int step = chunk->size; step > 0; step /= 2)
    if (below + step <= chunk->count && chunk->entries[below + step - 1] < entry)
      below += step;
  return below;
}

/* Sets how many pixels the first run has before the chunk, and the last one after it. */
LS_INLINE void
measure_runs (const LsTask *task, const LsSortWindow *window, const Chunk *chunk,
              LsPixelSort settings)
{
  int end = chunk->from + chunk->count;

  if (LS_THREAD == 0)
    {
      chunk->ends[0] = chunk->from;
      chunk->ends[1] = window->length - end;
    }
  ls_barrier ();
  for (int side = 0; side < 2 && settings.holds; side++)
    for (int i = LS_THREAD; i < (side == 0 ? chunk->from : window->length - end); i += LS_THREADS)
      if (ls_is_held (
              read_key (task, window, 0, side == 0 ? chunk->from - 1 - i : end + i, settings),
              settings))
        {
          ls_atomic_min (chunk->ends + side, i);
          break;
        }
  ls_barrier ();
}

/* Leaves in the counters how far the pixels from outside shift each sorted entry. */
LS_INLINE void
count_passers (const LsTask *task, const LsSortWindow *window, const Chunk *chunk,
               LsPixelSort settings)
{
  int last_run = (int) (chunk->entries[chunk->count - 1] >> 32);

  for (int i = LS_THREAD; i < chunk->size; i += LS_THREADS)
    chunk->counters[i] = 0;
  measure_runs (task, window, chunk, settings);

  int before = chunk->ends[0], after = chunk->ends[1];

  /* One from before goes past the darker entries; one from after, past the brighter. */
  for (int i = LS_THREAD; i < before + after; i += LS_THREADS)
    {
      int is_after = i >= before;
      int key =
          read_key (task, window, 0, chunk->from - before + i + is_after * chunk->count, settings);
      int below = count_entries_below (chunk, make_entry (is_after * last_run, key + is_after, 0));

      if (below < chunk->size)
        ls_atomic_add (chunk->counters + below, 1);
    }
  sum_counters (chunk);
}

LS_INLINE void
sort_chunk (const LsTask *task, const LsSortWindow *window, const Chunk *chunk,
            LsPixelSort settings)
{
  for (int i = LS_THREAD; i < chunk->size; i += LS_THREADS)
    {
      int key = i < chunk->count ? read_key (task, window, 0, chunk->from + i, settings) : -1;

      chunk->counters[i] = ls_is_held (key, settings);
      chunk->entries[i] = make_entry (0, ls_is_held (key, settings) ? -1 : key, i);
    }
  sum_counters (chunk);
  for (int i = LS_THREAD; i < chunk->size; i += LS_THREADS)
    chunk->entries[i] += (int64_t) chunk->counters[i] << 32;
  ls_barrier ();

  sort_entries (chunk);
  count_passers (task, window, chunk, settings);

  for (int i = LS_THREAD; i < chunk->count; i += LS_THREADS)
    {
      int place = (int) chunk->entries[i] & ((1 << LS_CHUNK_BITS) - 1);
      int to = chunk->from - chunk->ends[0] + i + chunk->counters[i];

      if (to >= window->start && to < window->start + window->count)
        move_pixel (task, window, 0, chunk->from + place, to, settings);
    }
  ls_barrier ();
}

/* The blocks of one line share out all its chunks, and each writes anywhere in the rectangle. */
LS_INLINE void
full (const LsTask *task, const LsPixelSort *given)
{
  LsPixelSort settings = *given;
  LsRect line = { settings.down ? task->tile.x : task->rect.x,
                  settings.down ? task->rect.y : task->tile.y, settings.down ? 1 : task->rect.width,
                  settings.down ? task->rect.height : 1 };
  LsSortWindow window = ls_sort_window (line, &task->out.layout, settings);
  Chunk chunk = { task->tile.x - line.x + task->tile.y - line.y, 0, task->depth };

  chunk.entries = (LS_SHARED int64_t *) task->shared;
  chunk.counters = task->shared + 2 * chunk.size;
  chunk.totals = chunk.counters + chunk.size;
  chunk.ends = chunk.totals + LS_THREADS;
  for (; chunk.from < window.length; chunk.from += ls_round_up (window.count, chunk.size))
    {
      chunk.count = ls_min (chunk.size, window.length - chunk.from);
      sort_chunk (task, &window, &chunk, settings);
    }
}

LS_ENTRY (LsPixelSort, odd_even, ANY, ANY)
LS_ENTRY (LsPixelSort, full, ANY, ANY)
