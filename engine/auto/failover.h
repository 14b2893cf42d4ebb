/* Renders a job's requests on the device that the engine was asked for or, under "auto", passes
 * them between the processor and the GPU: to the GPU when it is ready, and back if it fails. */
#pragma once

#include "job/engine.h"

typedef struct LsRelay LsRelay;

/* The engine and the image must outlive it. */
LsRelay *ls_relay_new (LinseedEngine *engine, const LinseedRecipe *recipe,
                       const LinseedImage *image, const LsLimits *limits, GError **error);
void ls_relay_free (LsRelay *relay);
int ls_relay_get_band_height (LsRelay *relay);
const LsPlan *ls_relay_get_plan (const LsRelay *relay);
/* The one that rendered last. */
const LinseedDevice *ls_relay_get_device (const LsRelay *relay);
/* As ls_tiler_render(). */
gboolean ls_relay_render (LsRelay *relay, LsRect rect, guint8 *pixels, gsize stride, LsWatch *watch,
                          double *milliseconds, GError **error);
