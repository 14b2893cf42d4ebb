#include "common/stencil/stencil.h"

#include "line-art/formulas.h"

LS_STENCIL ("line-art", ls_line_art_draw, LsLineArt, 250)
LS_STENCIL ("line-art", ls_line_art_ink, LsLineArt, 1000)
