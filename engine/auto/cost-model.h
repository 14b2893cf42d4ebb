/* What "auto" knows across an engine's jobs: whether a GPU would pay, is on its way, or has failed.
 * The GPU is started and tested on a thread of its own, so no job ever waits for it. */
#pragma once

#include "devices/gpu/gpu.h"

typedef struct LsCostModel LsCostModel;

LsCostModel *ls_cost_model_new (void);
void ls_cost_model_free (LsCostModel *cost_model);
void ls_cost_model_expect_jobs (LsCostModel *cost_model, guint count);

/* Work that is about to be done. */
typedef struct
{
  const LinseedRecipe *recipe;
  const LsPlan *plan;
  guint threads;
  double share; /* of the image */
} LsWorkload;

/* Tells of a new job, which may start the GPU for the expected ones. */
void ls_cost_model_add_job (LsCostModel *cost_model, const LsWorkload *workload);
/* Tells of its end. */
void ls_cost_model_remove_job (LsCostModel *cost_model);
/* Whether a GPU would be faster at this work, and is ready or on its way. Starts it if that pays.
 */
gboolean ls_cost_model_should_use_gpu (LsCostModel *cost_model, const LsWorkload *workload);
/* The GPU if it is open and, unless recipe is NULL, has passed its known-answer test. The cost
 * model owns it. */
LsGpu *ls_cost_model_get_gpu (LsCostModel *cost_model, const LinseedRecipe *recipe,
                              LsFormat format);

/* Leaves the notice. Unless memory only ran out, the GPU is not offered again. */
void ls_cost_model_report (LsCostModel *cost_model, const LsGpu *gpu, const GError *failure);
char *ls_cost_model_take_notice (LsCostModel *cost_model);
