#include "common/stencil/stencil.h"

#include "pencil-sketch/formulas.h"

LS_STENCIL ("pencil-sketch", ls_pencil_vote, LsSlant, 80)
LS_STENCIL ("pencil-sketch", ls_pencil_slant, LsSlant, 100)
LS_STENCIL ("pencil-sketch", ls_pencil_plan, LsPencil, 200)
LS_STENCIL ("pencil-sketch", ls_pencil_draw, LsPencil, 1500)
