#include "common/stencil/stencil.h"

#include "surface-blur/formulas.h"

LS_STENCIL ("surface-blur", ls_surface_ballot, LsSurface, 200)
LS_STENCIL ("surface-blur", ls_surface_small, LsSurface, 5000)
