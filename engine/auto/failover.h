/* Renders a job's requests on the device that the engine was asked for or, under "auto", passes
 * them between the processor and the GPU: to the GPU when it is ready, and back if it fails. */
#pragma once

#include "job/engine.h"

typedef struct LsFailover LsFailover;

/* The engine and the image must outlive it. */
LsFailover *ls_failover_new (LinseedEngine *engine, const LinseedRecipe *recipe,
                             const LinseedImage *image, const LsLimits *limits, GError **error);
void ls_failover_free (LsFailover *failover);
int ls_failover_get_band_height (LsFailover *failover);
const LsPlan *ls_failover_get_plan (const LsFailover *failover);
/* The one that rendered last. */
const LinseedDevice *ls_failover_get_device (const LsFailover *failover);
/* As ls_tiler_render(). */
gboolean ls_failover_render (LsFailover *failover, LsRect rect, guint8 *pixels, gsize stride,
                             LsProgress *progress, double *milliseconds, GError **error);
