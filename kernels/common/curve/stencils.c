#include "common/stencil/stencil.h"

#include "common/curve/formulas.h"

LS_STENCIL ("curve", ls_curve_decode, LsCurve, 150)
LS_STENCIL ("curve", ls_curve_encode, LsCurve, 150)
