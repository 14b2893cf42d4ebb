/* An engine is a device with its limits, from which jobs are made. */
#pragma once

#include "auto/cost-model.h"

/* The device that was asked for; "cpu" under "auto". */
const LinseedDevice *ls_engine_get_device (LinseedEngine *engine);
/* The same device opened, or NULL if it is no GPU. */
LsGpu *ls_engine_get_gpu (LinseedEngine *engine);
/* NULL unless under "auto". */
LsCostModel *ls_engine_get_cost_model (LinseedEngine *engine);
LsLimits ls_engine_get_limits (LinseedEngine *engine);
/* Makes every kernel of later jobs on a GPU run in blocks of this many threads, or fail with
 * LINSEED_ERROR_USAGE and the reason why it cannot. 0 leaves the choice to the kernels again. */
void ls_engine_set_block (LinseedEngine *engine, int threads);

/* linseed_job_new() with other limits than the engine's. */
LinseedJob *ls_job_new (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image,
                        const LsLimits *limits, GError **error);
/* Makes the job follow this progress in place of its own. It must outlive the job. */
void ls_job_share_progress (LinseedJob *job, LsProgress *progress);
