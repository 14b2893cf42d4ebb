#include "common/stencil/stencil.h"

#include "common/focus/formulas.h"

LS_STENCIL ("focus", ls_focus_weight, LsFocusBlur, 40)
LS_STENCIL ("focus", ls_focus_weigh, LsFocusBlur, 150)
LS_STENCIL ("focus", ls_focus_mix, LsFocusBlur, 350)
