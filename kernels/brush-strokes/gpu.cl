/* A thread paints one pixel. The block's threads first work out, one each, the strokes that can
 * touch its tile, into shared memory; then all lay them in order.
 *
 * For a pixel: about one stroke made, some dozens passed over, and three or four laid. */
#include "brush-strokes/formulas.h"
#include "common/gpu/kernel.h"

LS_INLINE void
brush_strokes (const LsTask *task, const LsStrokes *settings)
{
  LS_SHARED LsStroke *strokes = (LS_SHARED LsStroke *) task->shared;
  LsRect tile = task->tile;
  /* Threads beyond the tile repeat its edge, since they must come to the barriers. */
  int x = tile.x + ls_min (LS_THREAD % task->tile_width, tile.width - 1);
  int y = tile.y + ls_min (LS_THREAD / task->tile_width, tile.height - 1);
  LsPixel pixel = ls_load_pixel (&task->in[0], x, y);
  LsValues under = ls_paint_of (pixel, task->in[0].layout.format);
  LsCanvas canvas = { under, 0, 0 };

  for (int k = 0; k < LS_STROKE_KINDS; k++)
    {
      LsRect cells = ls_stroke_cells (tile, settings->kinds[k]);
      int in_layer = cells.width * cells.height;
      int in_kind = in_layer * LS_LAYERS_OF_A_KIND;

      for (int first = 0; first < in_kind; first += LS_THREADS)
        {
          int own = first + LS_THREAD;

          if (own < in_kind)
            strokes[LS_THREAD] = ls_make_stroke (
                &task->in[0], &task->in[1], tile, k * LS_LAYERS_OF_A_KIND + own / in_layer,
                cells.x + own % cells.width, cells.y + own % in_layer / cells.width,
                settings->kinds[k], settings);
          ls_barrier ();
          for (int i = 0; i < ls_min (LS_THREADS, in_kind - first); i++)
            if (ls_max (x - strokes[i].x, strokes[i].x - x) <= strokes[i].reach_x
                && ls_max (y - strokes[i].y, strokes[i].y - y) <= strokes[i].reach_y)
              {
                LsStroke stroke = strokes[i];
                LsStrokePlace place = ls_stroke_place (&stroke, x, y);

                if (ls_stroke_outside (place) < 1)
                  ls_lay_stroke (&canvas, under, &stroke, place, settings);
              }
          ls_barrier ();
        }
    }

  if (LS_THREAD % task->tile_width < tile.width && LS_THREAD / task->tile_width < tile.height)
    ls_write_pixel (
        &task->out, x, y,
        ls_paint_onto (pixel, ls_light_canvas (canvas, settings), task->out.layout.format));
}

LS_ENTRY (LsStrokes, brush_strokes, ANY, ANY)
