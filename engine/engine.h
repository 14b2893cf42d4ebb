#pragma once

#include "devices/device.h"

/* The device that should run this plan. */
const LinseedDevice *ls_engine_choose_device (LinseedEngine *engine, const LsPlan *plan);
LsLimits ls_engine_get_limits (LinseedEngine *engine);

/* linseed_job_new() with other limits than the engine's. */
LinseedJob *ls_job_new (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                        const LsLimits *limits, GError **error);
