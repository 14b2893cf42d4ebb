#include "box-blur/formulas.h"
#include "filters/filters.h"

/* From here on a tile's first window costs more than a pass of strips. */
#define LEAST_STRIPS_RADIUS 96
/* Floats up to 2^17 are cut into limbs, which takes in the whole range of 16-bit data. */
#define FLOAT_RANGE_BITS 17

enum
{
  RADIUS,
  LIGHT,
};

static const LinseedSetting settings[] = {
  { .name = "radius",
    .label = N_ ("R_adius"),
    .help = N_ ("How far the square that is averaged reaches from its center"),
    .kind = LINSEED_SETTING_SIZE,
    .fallback = "4",
    .whole = TRUE,
    .max = 1000,
    .slider_max = 100 },
  { .name = "light",
    .label = N_ ("_Light"),
    .help = N_ ("What is averaged; linear light leaves no dark band between colors"),
    .kind = LINSEED_SETTING_CHOICE,
    .fallback = "linear",
    .choices = ls_light_choices },
  { 0 },
};

static const LsKernel strips_kernel = { .settings_size = sizeof (LsBox),
                                        .nanoseconds = 0.15,
                                        LS_ROUTINES (ls_box_strips) };
static const LsKernel down_kernel = { .settings_size = sizeof (LsBox),
                                      .nanoseconds = 0.2,
                                      .serial = &ls_box_down_serial,
                                      .gpu = &ls_box_down_gpu };
static const LsKernel across_kernel = { .settings_size = sizeof (LsBox),
                                        .nanoseconds = 0.2,
                                        .serial = &ls_box_across_serial,
                                        .gpu = &ls_box_across_gpu };
static const LsKernel fused_kernel = { .settings_size = sizeof (LsBoxBlur),
                                       LS_CPU_ROUTINES (ls_box_blur) };

/* Enough to keep the darkest step of a colour apart under the faintest alpha, and three to spare.
 * The sRGB curve is 13 times as steep near black. */
static int
count_bits (LsFormat format, LsWorking working)
{
  int depth = 8 * ls_sample_size (format);

  if (format.sample == LS_FLOAT)
    return FLOAT_RANGE_BITS + (ls_has_alpha (format) ? 43 : 37);
  return depth + (working.linear != format.linear ? 4 : 0) + (ls_has_alpha (format) ? depth + 1 : 0)
         + 3;
}

/* For values of up to 2^range_bits. */
static LsBoxUnits
find_units (const LsBox *box, int range_bits)
{
  double scale = ldexp (box->base, -range_bits);

  return (LsBoxUnits){ (float) scale, (float) (1 / scale / pow (box->base, box->limbs - 1)
                                               / (2 * box->radius + 1)) };
}

static LsBox
describe_box (LsFormat format, int radius, gboolean linear)
{
  LsBox box = { { .linear = linear, .channels = format.channels, .rough = TRUE },
                radius,

                .floats = format.sample == LS_FLOAT };
  int side = 2 * radius + 1;
  int limb_bits = 31 - (int) g_bit_storage (side);
  int range_bits = box.floats ? FLOAT_RANGE_BITS : 8 * ls_sample_size (format);

  box.limbs = (count_bits (format, box.working) - 1) / limb_bits + 1;
  box.base = ldexpf (1, limb_bits);
  box.weight = 1.0f / (float) side;
  box.alpha_units = find_units (&box, range_bits);
  box.units = find_units (&box, box.floats || linear == format.linear ? range_bits : 0);
  return box;
}

static LsBoxBlur
describe_blur (LsFormat format, int radius, gboolean linear)
{
  LsBox box = describe_box (format, radius, linear);
  LsBoxBlur blur = { box, box };

  /* The sum of a whole square of plain bytes fits one limb, so nothing is rounded on the way. */
  if (format.sample == LS_U8 && !ls_has_alpha (format) && linear == format.linear)
    {
      blur.down.units = (LsBoxUnits){ 1, 1 };
      blur.across.units = (LsBoxUnits){ 1, ls_box_whole_share (radius) };
    }
  return blur;
}

static void
plan_box_blur (LsPlan *plan, const double *values)
{
  const LsPass *image = ls_plan_last (plan), *strips = NULL;
  LsShape shape = image->out;
  int radius = (int) values[RADIUS];

  if (radius == 0)
    return;

  LsBoxBlur blur = describe_blur (shape.format, radius, values[LIGHT] == LS_LIGHT_LINEAR);
  LsShape sums = ls_working_shape (image, LS_WORDS * shape.format.channels);

  sums.height = (shape.height - 1) / LS_STRIP + 1;
  if (radius >= LEAST_STRIPS_RADIUS)
    strips = ls_plan_add (plan, &strips_kernel, &blur.down, sums,
                          (LsInput){ image, .down = { LS_STRIP_SHIFT, 0, 0, LS_STRIP - 1 } });
  blur.down.strips = strips != NULL;

  LsPass *pass =
      ls_plan_may_fuse (plan)
          ? ls_plan_add (plan, &fused_kernel, &blur, shape, ls_input_around (image, radius, radius))
          : ls_plan_add (plan, &down_kernel, &blur.down,
                         ls_working_shape (image, shape.format.channels),
                         ls_input_around (image, 0, radius));

  pass->in[1] = (LsInput){ strips,
                           pass->in[0].across,
                           { 0, LS_STRIP_SHIFT, -(radius / LS_STRIP), radius / LS_STRIP } };
  if (pass->kernel == &down_kernel)
    ls_plan_add (plan, &across_kernel, &blur.across, shape, ls_input_around (pass, radius, 0));
}

const LinseedFilter ls_box_blur_filter = {
  .name = "box-blur",
  .label = N_ ("Bo_x Blur"),
  .help = N_ ("Replace each pixel with the mean of the square around it"),
  .settings = settings,
  .plan = plan_box_blur,
};
