#include "common/stencil/stencil.h"

#include "common/media/lines.h"

LS_STENCIL ("media", ls_media_meter, LsStudy, 80)
LS_STENCIL ("media", ls_media_expose, LsStudy, 250)
LS_STENCIL ("media", ls_media_flatten, LsStudy, 700)
LS_STENCIL ("media", ls_media_smear, LsStudy, 500)
LS_STENCIL ("media", ls_media_gray, LsStudy, 50)
LS_STENCIL ("media", ls_media_trace, LsStudy, 400)
LS_STENCIL ("media", ls_media_clutter, LsStudy, 30)
LS_STENCIL ("media", ls_media_weed, LsStudy, 50)
