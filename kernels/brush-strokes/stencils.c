#include "common/stencil/stencil.h"

#include "brush-strokes/formulas.h"

LS_STENCIL ("brush-strokes", ls_brush_flatten, LsBrush, 3500)
LS_STENCIL ("brush-strokes", ls_brush_smear, LsBrush, 1000)
LS_STENCIL ("brush-strokes", ls_brush_enlarge, LsBrush, 700)
