/* The known-answer test. A GPU runs a filter in a pixel format only once it has painted a
 * small picture as the processor does, which also loads or builds the kernels. */
#pragma once

#include "devices/gpu/gpu.h"

/* Whether all of the recipe's filters have passed. */
gboolean ls_known_answer_has_passed (LsGpu *gpu, const LinseedRecipe *recipe, LsFormat format);
/* Tests those that have not. */
gboolean ls_known_answer_test (LsGpu *gpu, const LinseedRecipe *recipe, LsFormat format,
                               GError **error);

/* The test's picture. */
LinseedImage *ls_known_answer_new_image (LsFormat format);

/* The record of passed tests, by the name of a filter or of other work. */
gboolean ls_gpu_has_passed (LsGpu *gpu, const char *name, LsFormat format);
void ls_gpu_note_passed (LsGpu *gpu, const char *name, LsFormat format);
