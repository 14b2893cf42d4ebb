/* Under "auto", passes a job's requests between the processor and the GPU: to the GPU when it is
 * ready, and back if it fails. */
#pragma once

#include "auto/cost-model.h"
#include "plan/tiler.h"

typedef struct LsFailover LsFailover;

/* tiler is the job's, which is on the processor at first, and is replaced whenever the device
 * changes. All but the recipe and the limits must outlive the failover, and it the tiler. */
LsFailover *ls_failover_new (LsCostModel *cost_model, const LinseedRecipe *recipe,
                             const LsPlan *plan, const LinseedImage *image, const LsLimits *limits,
                             LsTiler **tiler);
void ls_failover_free (LsFailover *failover);
/* The one that rendered last. */
const LinseedDevice *ls_failover_get_device (const LsFailover *failover);
/* As ls_tiler_render(). */
gboolean ls_failover_render (LsFailover *failover, LsRect rect, guint8 *pixels, gsize stride,
                             LsProgress *progress, double *milliseconds, GError **error);
