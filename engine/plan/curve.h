/* Linear light for an image whose transfer curve is not sRGB's. */
#pragma once

#include "plan/plan.h"

/* Each adds a pass after the last: from the image's format to linear floats, and back. */
const LsPass *ls_plan_decode (LsPlan *plan);
const LsPass *ls_plan_encode (LsPlan *plan);
