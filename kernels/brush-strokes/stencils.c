#include "common/stencil/stencil.h"

#include "brush-strokes/formulas.h"

LS_STENCIL ("brush-strokes", ls_brush_dip, LsBrush, 100)
LS_STENCIL ("brush-strokes", ls_brush_tensor, LsBrush, 400)
LS_STENCIL ("brush-strokes", ls_brush_flow, LsBrush, 200)
LS_STENCIL ("brush-strokes", ls_brush_flatten, LsBrush, 3500)
LS_STENCIL ("brush-strokes", ls_brush_smear, LsBrush, 1000)
LS_STENCIL ("brush-strokes", ls_brush_enlarge, LsBrush, 700)
