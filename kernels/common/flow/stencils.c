#include "common/stencil/stencil.h"

#include "common/flow/formulas.h"

LS_STENCIL ("flow", ls_flow_dip, LsFlow, 100)
LS_STENCIL ("flow", ls_flow_tensor, LsFlow, 400)
LS_STENCIL ("flow", ls_flow_direction, LsFlow, 200)
