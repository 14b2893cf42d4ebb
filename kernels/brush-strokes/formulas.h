/* Brush strokes, as passes. The image is shrunk to a grid on which the brush measures 4 to 8 cells,
 * so that a large brush costs less than a small one. On the grid:
 *
 *   dip -> tensor -> two blurs -> flow        flow.h
 *   dip, flow -> flatten -> smear             underpainting.h
 *
 * and at full size:
 *
 *   image, smear -> enlarge                   underpainting.h
 *   enlarge, flow -> strokes                  strokes.h
 *
 * All but the blurs and the last are stencils. */
#pragma once

#include "brush-strokes/strokes.h"
#include "brush-strokes/underpainting.h"

#define LS_BRUSH_STENCILS(X) X (ls_brush_flatten) X (ls_brush_smear) X (ls_brush_enlarge)

#ifndef LS_GPU
#include "common/routine.h"

#define LS_DECLARE_BRUSH_STENCIL(name) LS_DECLARE_ROUTINES (name);
LS_BRUSH_STENCILS (LS_DECLARE_BRUSH_STENCIL)
LS_DECLARE_ROUTINES (ls_brush_strokes);

/* Calls visit for each stroke that can touch a tile, from the lowest up. */
void ls_visit_strokes (const LsWork *work, LsRect tile,
                       void (*visit) (const LsStroke *stroke, LsRect touched, void *data),
                       void *data);
#endif
