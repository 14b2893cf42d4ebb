/* Down the columns, a thread slides one window in its registers. Along a row, a block takes a few
 * pixels for each thread at a time: each finds how much its pixels change the window, a scan of
 * those changes tells each its first window, and from there it slides.
 *
 * For a pixel, at any radius: two conversions, six reads and two writes, most of them cached. */
#include "box-blur/gpu.h"
#include "box-blur/window.h"

LS_INLINE LsBox
assume (const LsTask *task, const LsBox *given)
{
  LsBox box = *given;

  box.working.gray = 0;
  box.working.rough = 1;
  if (!task->general)
    {
      box.working.channels = task->out.layout.format.channels;
      box.limbs = box.working.channels == 3 ? 1 : ls_min (box.limbs, 2);
      box.outliers = 0;
    }
  return box;
}

LS_INLINE void
box_strips (const LsTask *task, const LsBox *given)
{
  if (LS_THREAD < task->tile.width)
    ls_box_sum_strip (&task->in[0], &task->out, task->tile.x + LS_THREAD, task->tile.y,
                      assume (task, given));
}

LS_INLINE void
box_down (const LsTask *task, const LsBox *given)
{
  LsBox box = assume (task, given);
  LsRect tile = task->tile;
  int x = tile.x + LS_THREAD;

  if (LS_THREAD >= tile.width)
    return;

  LsWindow window = ls_window_gather (&task->in[0], &task->in[1], x, tile.y - box.radius,
                                      tile.y + box.radius, box);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    ls_store_pixel (&task->out, x, y,
                    ls_from_working (ls_window_slide (&window, &task->in[0], x, y, 0, box),
                                     task->out.layout.format, box.working));
}

/* Turns each thread's change into the sum of all before it, those of earlier turns included. */
LS_INLINE void
scan (LS_SHARED uint32_t *lines, LsWindow *change, LsBox box)
{
  int length = ls_box_line (LS_THREADS);

  LS_EACH_CHANNEL (c, box.working.channels)
    LS_EACH_WORD (i, box)
      lines[(c * LS_WORDS + i) * length + LS_THREAD] = change->c[c].w[i];
  ls_barrier ();
  for (int line = LS_THREAD; line < box.working.channels * LS_WORDS; line += LS_THREADS)
    if (line % LS_WORDS == LS_OUTLIERS ? box.outliers : line % LS_WORDS < box.limbs)
      {
        LS_SHARED uint32_t *places = lines + line * length;
        uint32_t total = places[LS_THREADS];

        for (int thread = 0; thread < LS_THREADS; thread++)
          {
            uint32_t own = places[thread];

            places[thread] = total;
            total += own;
          }
        places[LS_THREADS] = total;
      }
  ls_barrier ();
  LS_EACH_CHANNEL (c, box.working.channels)
    LS_EACH_WORD (i, box)
      change->c[c].w[i] = lines[(c * LS_WORDS + i) * length + LS_THREAD];
}

LS_INLINE void
box_across (const LsTask *task, const LsBoxBlur *given)
{
  LsBox box = assume (task, &given->across);
  LS_SHARED uint32_t *lines = (LS_SHARED uint32_t *) task->shared;
  int left = task->tile.x, end = left + task->tile.width, y = task->tile.y;
  LsWindow window = { 0 };

  for (int line = LS_THREAD; line < box.working.channels * LS_WORDS; line += LS_THREADS)
    lines[line * ls_box_line (LS_THREADS) + LS_THREADS] = 0;
  for (int x = left - box.radius + LS_THREAD; x < left + box.radius; x += LS_THREADS)
    ls_window_add (&window, ls_box_values (&task->in[0], x, y, box), 1, box);

  /* The first turn only sums up the first window. */
  for (int start = left - LS_BOX_RUN * LS_THREADS; start < end; start += LS_BOX_RUN * LS_THREADS)
    {
      int x = start + LS_BOX_RUN * LS_THREAD;
      int count = start < left ? 0 : ls_min (end - x, LS_BOX_RUN);

      for (int i = 0; i < count; i++)
        {
          ls_window_add (&window, ls_box_values (&task->in[0], x + i + box.radius, y, box), 1, box);
          ls_window_add (&window, ls_box_values (&task->in[0], x + i - box.radius, y, box), -1,
                         box);
        }
      scan (lines, &window, box);
      for (int i = 0; i < count; i++)
        ls_write_pixel (&task->out, x + i, y,
                        ls_from_working (ls_window_slide (&window, &task->in[0], x + i, y, 1, box),
                                         task->out.layout.format, box.working));
      LS_UNROLLED (i, 4 * LS_WORDS)
        window.c[i / LS_WORDS].w[i % LS_WORDS] = 0;
    }
}

#define BOX_ENTRY(name, from, to) LS_ENTRY (LsBox, name, from, to)
LS_BOX_STRIPS_VARIANTS (BOX_ENTRY)
LS_BOX_DOWN_VARIANTS (BOX_ENTRY)
#define ACROSS_ENTRY(name, from, to) LS_ENTRY (LsBoxBlur, name, from, to)
LS_BOX_ACROSS_VARIANTS (ACROSS_ENTRY)
