#include "common/stencil/stencil.h"

#include "brush-strokes/canvas.h"

LS_STENCIL ("brush-strokes", ls_canvas_model, LsCanvas, 100)
LS_STENCIL ("brush-strokes", ls_canvas_field, LsCanvas, 40)
LS_STENCIL ("brush-strokes", ls_canvas_interest, LsCanvas, 100)
LS_STENCIL ("brush-strokes", ls_canvas_detail, LsCanvas, 100)
LS_STENCIL ("brush-strokes", ls_canvas_light, LsCanvas, 400)
