/* What "auto" knows across an engine's jobs: whether a GPU would pay, is on its way, or has failed.
 * The GPU is started and tested on a thread of its own, so no job ever waits for it. */
#pragma once

#include "devices/gpu/gpu.h"

typedef struct LsChooser LsChooser;

LsChooser *ls_chooser_new (void);
void ls_chooser_free (LsChooser *chooser);
void ls_chooser_expect_jobs (LsChooser *chooser, guint count);
/* For tests: a GPU then pays for any work, and is waited for. */
void ls_chooser_make_eager (LsChooser *chooser);

/* Work that is about to be done. */
typedef struct
{
  const LinseedRecipe *recipe;
  const LsPlan *plan;
  guint threads;
  double share; /* of the image */
} LsProspect;

/* Tells of a new job, which may start the GPU for the expected ones. */
void ls_chooser_announce (LsChooser *chooser, const LsProspect *prospect);
/* Tells of its end. */
void ls_chooser_dismiss (LsChooser *chooser);
/* Whether a GPU would be faster at this work, and is ready or on its way. Starts it if that pays.
 */
gboolean ls_chooser_invite (LsChooser *chooser, const LsProspect *prospect);
/* The GPU if it is open and, unless recipe is NULL, trusted with it. The chooser owns it. */
LsGpu *ls_chooser_get_gpu (LsChooser *chooser, const LinseedRecipe *recipe, LsFormat format);

/* Leaves the notice. Unless memory only ran out, the GPU is not offered again. */
void ls_chooser_report (LsChooser *chooser, const LsGpu *gpu, const GError *failure);
char *ls_chooser_take_notice (LsChooser *chooser);
