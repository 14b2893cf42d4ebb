#include "filters/filters.h"
#include "sharpen/formulas.h"

enum
{
  SIGMA,
  AMOUNT,
  THRESHOLD,
};

static const LinseedSetting settings[] = {
  { .name = "sigma",
    .label = N_ ("_Size"),
    .help = N_ ("How coarse the details are that stand out"),
    .kind = LINSEED_SETTING_SIZE,
    .default_value = "1",
    .max = 100,
    .slider_max = 20 },
  { .name = "amount",
    .label = N_ ("_Amount"),
    .help = N_ ("How much contrast the details gain; 1 doubles it"),
    .kind = LINSEED_SETTING_NUMBER,
    .default_value = "0.8",
    .max = 10,
    .slider_max = 5 },
  { .name = "threshold",
    .label = N_ ("T_hreshold"),
    .help = N_ ("Details fainter than this many levels of 255, such as grain, are left alone"),
    .kind = LINSEED_SETTING_NUMBER,
    .default_value = "0",
    .max = 255,
    .slider_max = 50 },
  { 0 },
};

LS_DEFINE_KERNEL (ls_sharpen, LsSharpen, 0.6);

static void
plan_sharpen (LsPlan *plan, const double *values)
{
  const LsPass *image = ls_plan_last (plan);
  LsFormat format = image->out.format;
  LsSharpen sharpen = { .amount = (float) values[AMOUNT],
                        .threshold =
                            (float) (values[THRESHOLD] / 255 * ls_encoded_white (format)) };

  if (values[SIGMA] == 0 || values[AMOUNT] == 0)
    return;
  ls_plan_gaussian (plan, (LsWorking){ .channels = format.channels }, values[SIGMA], values[SIGMA],
                    ls_working_shape (image, format.channels).format);
  ls_plan_stencil (plan, &ls_sharpen_kernel, &sharpen.stencil, image->out,
                   LS_INPUTS (image, ls_plan_last (plan)));
}

const LinseedFilter ls_sharpen_filter = {
  .name = "sharpen",
  .label = N_ ("S_harpen"),
  .help = N_ ("Raise the contrast of fine details, with an unsharp mask"),
  .settings = settings,
  .plan = plan_sharpen,
};
