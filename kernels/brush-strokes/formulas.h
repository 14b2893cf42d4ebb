/* Brush strokes, as passes:
 *
 *   image -> a model for each layer, each softer and on a coarser grid than the last    canvas.h
 *   models -> flow fields                                                         common/flow/
 *   the coarsest flow, any focus -> the detail that each place is to have               canvas.h
 *   model, flow, detail, canvas -> canvas, for each layer from the widest brush on      strokes.h
 *   image, canvas -> the lit painting                                                   canvas.h
 *
 * Only the canvases are of full size. The picture reaches them through nothing but the colour,
 * place and size of whole strokes, so every edge in the painting is a stroke's. */
#pragma once

#include "brush-strokes/canvas.h"
#include "brush-strokes/strokes.h"

/* A layer, for the devices that have one lane. */
#ifndef LS_ISA

LS_INLINE LsStroke
ls_stroke_of_sweep (const LsPlane *in, LsRect rect, LsSweep sweep, int index, const LsLayer *layer)
{
  LsStart start = ls_start_stroke (in, rect, sweep.x + index % sweep.columns * 4,
                                   sweep.y + index / sweep.columns * 4, sweep.size, layer);
  LsStroke stroke = { 0 };

  if (start.opacity > 0)
    stroke = ls_make_stroke (in, start, layer);
  return stroke;
}

LS_INLINE void
ls_lay_on_pixel (LsCoat *coat, const LsStroke *stroke, int x, int y, const LsMarks *marks)
{
  LsStrokePlace place = ls_stroke_place (stroke, x, y);

  if (coat->open > 0 && ls_is_within_stroke (place))
    ls_lay_stroke (coat, stroke, place, ls_stroke_grain (stroke, place, marks),
                   ls_tooth_at (x, y, marks), marks);
}

LS_INLINE LsPixel
ls_finish_pixel (const LsPlane *in, LsCoat coat, int x, int y, const LsLayer *layer)
{
  LsValues under =
      layer->first ? ls_wash_at (in, x, y, layer) : ls_canvas_at (in, (float) x, (float) y, layer);

  return ls_pack_canvas (ls_coat_over (coat, under), layer->channels);
}

#endif
