#pragma once

#include "chooser.h"

/* The device that was asked for; "cpu" under "auto". */
const LinseedDevice *ls_engine_get_device (LinseedEngine *engine);
/* The same device opened, or NULL if it is no GPU. */
LsGpu *ls_engine_get_gpu (LinseedEngine *engine);
/* NULL unless under "auto". */
LsChooser *ls_engine_get_chooser (LinseedEngine *engine);
LsLimits ls_engine_get_limits (LinseedEngine *engine);

/* linseed_job_new() with other limits than the engine's. */
LinseedJob *ls_job_new (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                        const LsLimits *limits, GError **error);
