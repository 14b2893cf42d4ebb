/* A thread paints a few pixels. The block's threads first work out, one each, the strokes that can
 * touch its tile, into shared memory; then all lay them in order.
 *
 * For a pixel: at most about one stroke made, some dozens passed over, and two or three laid. */
#include "brush-strokes/formulas.h"
#include "brush-strokes/gpu.h"
#include "common/gpu/kernel.h"

/* Strokes are counted through all the sweeps, with as many for each as the fullest has. */
LS_INLINE LsBoundStroke
make_stroke (const LsTask *task, int index, int in_sweep, const LsLayer *layer)
{
  LsSweep sweep = ls_sweep_over (task->tile, index / in_sweep, layer);
  LsBoundStroke made = { 0 };

  if (index % in_sweep < sweep.count)
    made.stroke = ls_stroke_of_sweep (task->in, task->tile, sweep, index % in_sweep, layer);
  if (made.stroke.opacity > 0)
    made.bounds = ls_stroke_bounds (&made.stroke, task->tile);
  return made;
}

LS_INLINE void
brush_strokes (const LsTask *task, const LsLayer *layer)
{
  LS_SHARED LsBoundStroke *strokes = (LS_SHARED LsBoundStroke *) task->shared;
  LsRect tile = task->tile;
  int x = tile.x + LS_THREAD % task->tile_width;
  int top = tile.y + LS_THREAD / task->tile_width * LS_ROWS_OF_A_THREAD;
  LsCoat coats[LS_ROWS_OF_A_THREAD];

  LS_UNROLLED (row, LS_ROWS_OF_A_THREAD)
    coats[row] = ls_no_coat ();
  if (LS_THREAD == 0)
    *task->shared = 0;
  ls_barrier ();
  if (LS_THREAD < LS_SWEEPS)
    ls_atomic_min (task->shared, -ls_sweep_over (tile, LS_THREAD, layer).count);
  ls_barrier ();

  int in_sweep = -*task->shared, count = in_sweep * LS_SWEEPS;

  ls_barrier ();
  for (int first = 0; first < count; first += LS_THREADS)
    {
      if (first + LS_THREAD < count)
        strokes[LS_THREAD] = make_stroke (task, first + LS_THREAD, in_sweep, layer);
      ls_barrier ();
      for (int i = 0; i < ls_min (LS_THREADS, count - first); i++)
        if (x < strokes[i].bounds.right && x >= strokes[i].bounds.left
            && top < strokes[i].bounds.bottom && top + LS_ROWS_OF_A_THREAD > strokes[i].bounds.top)
          {
            LsStroke stroke = strokes[i].stroke;

            LS_UNROLLED (row, LS_ROWS_OF_A_THREAD)
              ls_lay_on_pixel (&coats[row], &stroke, x, top + row, &layer->marks);
          }
      ls_barrier ();
    }

  LS_UNROLLED (row, LS_ROWS_OF_A_THREAD)
    if (x < tile.x + tile.width && top + row < tile.y + tile.height)
      ls_write_pixel (&task->out, x, top + row,
                      ls_finish_pixel (task->in, coats[row], x, top + row, layer));
}

LS_ENTRY (LsLayer, brush_strokes, ANY, ANY)
