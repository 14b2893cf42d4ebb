/* Each stroke in turn is laid on each pixel of the rectangle around it. */
#include "brush-strokes/formulas.h"
#include "common/routine.h"

#define TILE 128

typedef LsCoat Coats[TILE][TILE];

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE, TILE, sizeof (Coats) };
}

static void
lay (Coats coats, LsRect rect, const LsStroke *stroke, const LsMarks *marks)
{
  LsStrokeBounds bounds = ls_stroke_bounds (stroke, rect);

  for (int y = bounds.top; y < bounds.bottom; y++)
    for (int x = bounds.left; x < bounds.right; x++)
      ls_lay_on_pixel (&coats[y - rect.y][x - rect.x], stroke, x, y, marks);
}

static void
run (const LsWork *work, LsRect rect, void *scratch)
{
  const LsLayer *layer = work->settings;
  LsCoat (*coats)[TILE] = scratch;

  for (int y = 0; y < rect.height; y++)
    for (int x = 0; x < rect.width; x++)
      coats[y][x] = ls_no_coat ();

  for (int index = 0; index < LS_SWEEPS; index++)
    {
      LsSweep sweep = ls_sweep_over (rect, index, layer);

      for (int i = 0; i < sweep.count; i++)
        {
          LsStroke stroke = ls_stroke_of_sweep (work->in, rect, sweep, i, layer);

          if (stroke.opacity > 0)
            lay (coats, rect, &stroke, &layer->marks);
        }
    }

  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x++)
      ls_store_pixel (&work->out, x, y,
                      ls_finish_pixel (work->in, coats[y - rect.y][x - rect.x], x, y, layer));
}

const LsRoutine ls_brush_strokes_serial = { tiling, run };
