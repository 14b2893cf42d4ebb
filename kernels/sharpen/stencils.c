#include "common/stencil/stencil.h"

#include "sharpen/formulas.h"

LS_STENCIL ("sharpen", ls_sharpen, LsSharpen, 250)
