#include "common/stencil/stencil.h"

#include "watercolor/formulas.h"

LS_STENCIL ("watercolor", ls_watercolor_wet, LsWatercolor, 1200)
LS_STENCIL ("watercolor", ls_watercolor_glaze, LsWatercolor, 900)
LS_STENCIL ("watercolor", ls_watercolor_slopes, LsWatercolor, 200)
LS_STENCIL ("watercolor", ls_watercolor_dry, LsWatercolor, 1400)
