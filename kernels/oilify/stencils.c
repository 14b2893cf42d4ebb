#include "common/stencil/stencil.h"

#include "oilify/formulas.h"

LS_STENCIL ("oilify", ls_oilify_ballot, LsOilify, 200)
