/* A plan is a recipe made concrete for one image: passes that each run one kernel and make one
 * plane. It says what every pass reads; the tiler decides when, and the device how. */
#pragma once

#include "common.h"
#include "routine.h"

typedef struct
{
  gsize settings_size;
  double nanoseconds; /* roughly, for an 8-bit sample on one thread: "auto" plans with it */
  double
      gpu_threads; /* how many such threads a GPU is worth, for a kernel that is far from usual */
  const LsGpuRoutine *gpu;
  const LsRoutine *serial;
  const LsRoutine *cpu[LS_N_ISAS];
} LsKernel;

typedef struct
{
  LsFormat format;
  int width, height;
} LsShape;

/* Along one direction, result i reads the inputs from (i << up >> down) + first to ... + last. A
 * pass that needs whole rows or columns reaches LINSEED_MAX_SIDE each way. */
typedef struct
{
  int up, down;
  int first, last;
} LsReach;

typedef struct LsPass LsPass;

typedef struct
{
  const LsPass *pass; /* NULL for an input that is not used */
  LsReach across, down;
} LsInput;

/* Where several passes read one plane, the last of them must depend on the others. */
struct LsPass
{
  guint index;
  const LsKernel *kernel; /* NULL for the first pass, which stands for the image */
  gpointer settings;
  LsInput in[LS_MAX_INPUTS];
  LsShape out;
};

typedef struct
{
  GPtrArray *passes;
} LsPlan;

LsPlan *ls_plan_new (const LinseedRecipe *recipe, LsShape image);
void ls_plan_free (LsPlan *plan);
/* Copies the settings. */
LsPass *ls_plan_add (LsPlan *plan, const LsKernel *kernel, gconstpointer settings, LsShape out,
                     LsInput in);
const LsPass *ls_plan_last (const LsPlan *plan);
LsInput ls_input_around (const LsPass *pass, int margin_x, int margin_y);
/* The part of the input's plane that a rectangle of results reads. */
LsRect ls_input_needed (const LsInput *input, LsRect results);
/* The pass's formats, sizes and settings, with no pixels. */
LsWork ls_pass_describe (const LsPass *pass);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LsPlan, ls_plan_free)
