/* A plan is a recipe made concrete for one image: passes that each run one kernel and make one
 * plane. It says what every pass reads; the tiler decides when, and the device how. */
#pragma once

#include "base/image.h"
#include "common/routine.h"
#include "common/stencil/window.h"

typedef struct
{
  gsize settings_size;
  double nanoseconds; /* roughly, for an 8-bit sample on one thread: "auto" plans with it */
  double gpu_threads; /* how many such threads a GPU is worth, if that is far from usual */
  const LsGpuRoutine *gpu;
  const LsRoutine *serial;
  const LsRoutine *cpu[LS_N_ISAS]; /* NULL if there the pass is fused into the one that reads it */
} LsKernel;

/* Defines name_kernel from the routines of this name. */
#define LS_DEFINE_KERNEL(name, Settings, time)                                                     \
  LS_DECLARE_ROUTINES (name);                                                                      \
  static const LsKernel name##_kernel = { sizeof (Settings), .nanoseconds = (time),                \
                                          LS_ROUTINES (name) }

/* Along one direction, result i reads the inputs from (i << finer >> coarser) + first to ... +
 * last. So the input's grid is 2^finer times as fine as the result's, or 2^coarser as coarse. */
typedef struct
{
  int finer, coarser;
  int first, last;
} LsFootprint;

/* For a pass that needs whole rows, or whole columns. One that needs whole columns of its first
 * input is given all its rows at once, so that it need go through each column only once. */
#define LS_WHOLE ((LsFootprint){ 0, 0, -LINSEED_MAX_SIDE, LINSEED_MAX_SIDE })

typedef struct LsPass LsPass;

typedef struct
{
  const LsPass *pass; /* NULL for an input that is not used */
  LsFootprint across, down;
} LsInput;

struct LsPass
{
  guint index;
  const LsKernel *kernel; /* NULL for a source, which stands for an image; the first pass is one */
  LinseedImage *source;   /* of each later source */
  int shift;              /* a source's pixels are 2 to this power of the first one's wide */
  gpointer settings;
  LsInput in[LS_MAX_INPUTS];
  LsShape out;
  int effort;     /* how many pixels' work one result is, for progress and "auto"; 1 at first */
  gboolean clips; /* white in its result stands for a number that the samples may not hold */
  /* If not 0, the pass is the last, and a reduction: it visits the pixels of out, but only adds to
   * an accumulator of this many bytes, which is its plane. */
  int accumulator_size;
};

/* Every pass but the last must be read by a later one. */
typedef struct
{
  GPtrArray *passes;
  const LinseedImage *image; /* for its curve and its focus, while passes are being added */
} LsPlan;

/* Its one pass stands for the image. */
LsPlan *ls_plan_new (const LinseedImage *image);
void ls_plan_free (LsPlan *plan);
/* Takes the image, which must allow reading any rows at any time if the plan is a job's. */
const LsPass *ls_plan_add_source (LsPlan *plan, LinseedImage *source, int shift);
/* Copies the settings. */
LsPass *ls_plan_add (LsPlan *plan, const LsKernel *kernel, gconstpointer settings, LsShape out,
                     LsInput in);

/* A pass's inputs, for ls_plan_stencil(). */
#define LS_INPUTS(...) ((const LsPass *[LS_MAX_INPUTS]){ __VA_ARGS__ })

/* Adds a formula of kernels/common/stencil. The stencil is the start of the kernel's settings. */
const LsPass *ls_plan_stencil (LsPlan *plan, const LsKernel *kernel, const LsStencil *stencil,
                               LsShape out, const LsPass *const inputs[LS_MAX_INPUTS]);
/* Adds such a formula twice: across the last plane into an LS_WORKING one, and down that. */
const LsPass *ls_plan_separable (LsPlan *plan, const LsKernel *kernel, LsStencil *stencil,
                                 LsShape out);

const LsPass *ls_plan_last (const LsPlan *plan);
LsInput ls_input_around (const LsPass *pass, int margin_x, int margin_y);
/* An LS_WORKING plane of another plane's size. */
LsShape ls_working_shape (const LsPass *like, int channels);
/* The part of the input's plane that a rectangle of results reads. */
LsRect ls_input_needed (const LsInput *input, LsRect results);
/* What making a rectangle of results adds to the progress. */
double ls_pass_count_work (const LsPass *pass, LsRect results);
/* The pass's formats, sizes and settings, with no pixels. */
LsWork ls_pass_describe (const LsPass *pass);

typedef enum
{
  LS_ACROSS,
  LS_DOWN,
} LsAxis;

/* Rows or columns of a plane; none if last is less than first. */
typedef struct
{
  gint64 first, last;
} LsRange;

static inline LsRange
ls_range_of (LsRect rect, LsAxis axis)
{
  return axis == LS_DOWN ? (LsRange){ rect.y, rect.y + rect.height - 1 }
                         : (LsRange){ rect.x, rect.x + rect.width - 1 };
}

static inline LsRect
ls_rect_of (LsRange across, LsRange down)
{
  return (LsRect){ (int) across.first, (int) down.first, (int) (across.last - across.first + 1),
                   (int) (down.last - down.first + 1) };
}

/* What a range of one pass's results needs of each plane up to its own, directly or through the
 * passes between. Unless bounded, the planes are taken to have no edges. Free with g_free(). */
LsRange *ls_plan_trace (const LsPlan *plan, guint pass, LsAxis axis, LsRange range,
                        gboolean bounded);
/* Each pass's cells are 2 to this power of the image's pixels long. Free with g_free(). */
int *ls_plan_find_shifts (const LsPlan *plan, LsAxis axis);

/* The part of the first source that a rectangle of the result is made from. */
LsRect ls_plan_trace_back (const LsPlan *plan, LsRect rect);
/* The same for every pass. Free with g_free(). */
LsRect *ls_plan_trace_areas (const LsPlan *plan, LsRect rect);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LsPlan, ls_plan_free)
