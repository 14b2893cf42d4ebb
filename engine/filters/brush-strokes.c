#include "brush-strokes/formulas.h"
#include "filters/filters.h"
#include "filters/flow.h"

enum
{
  SIZE,
  LENGTH,
  FLOW,
  BRISTLE,
  RELIEF,
  SHINE,
  LIGHT_ANGLE,
  SEED,
  STROKE_ANGLE,
};

static const LinseedSetting settings[] = {
  { .name = "size",
    .label = N_ ("Brush si_ze"),
    .help = N_ ("The width of a middling stroke; calm areas get wider ones, details finer"),
    .kind = LINSEED_SETTING_SIZE,
    .fallback = "1.25%",
    .min = 2,
    .max = 400,
    .slider_max = 100 },
  { .name = "length",
    .label = N_ ("_Length"),
    .help = N_ ("How many times as long as wide a stroke is"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "3.5",
    .min = 1,
    .max = 8 },
  { .name = "flow",
    /* TRANSLATORS: how widely the strokes sweep; not the flow of paint. */
    .label = N_ ("_Flow"),
    .help = N_ ("From strokes that follow every small form to ones that sweep with the large"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "0.5",
    .max = 1 },
  { .name = "bristle",
    .label = N_ ("B_ristles"),
    .help = N_ ("How clearly the brush's hairs show"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "0.5",
    .max = 1 },
  { .name = "relief",
    .label = N_ ("Rel_ief"),
    .help = N_ ("How thickly the paint stands on the canvas"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "0.5",
    .max = 1 },
  { .name = "shine",
    .label = N_ ("_Shine"),
    .help = N_ ("How wet the relief looks"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "0.3",
    .max = 1 },
  { .name = "light-angle",
    .label = N_ ("Li_ght angle"),
    .help = N_ ("Where the light comes from, in degrees: 0 is the right, 90 the top"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "135",
    .max = 360 },
  { .name = "seed",
    /* TRANSLATORS: of the random numbers. */
    .label = N_ ("See_d"),
    .help = N_ ("Another number lays the strokes in other places"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "0",
    .whole = TRUE,
    .max = G_MAXINT32,
    .slider_max = 100 },
  { .name = "stroke-angle",
    .label = N_ ("Stro_ke angle"),
    .help = N_ ("How strokes lie where no form guides them, in degrees: 0 is level"),
    .kind = LINSEED_SETTING_NUMBER,
    .fallback = "10",
    .max = 180 },
  { 0 },
};

#define KERNEL(name)                                                                               \
  static const LsKernel name##_kernel = { .settings_size = sizeof (LsBrush),                       \
                                          .nanoseconds = 6,                                        \
                                          LS_ROUTINES (name) };
LS_BRUSH_STENCILS (KERNEL)

static const LsKernel strokes_kernel = { .settings_size = sizeof (LsStrokes),
                                         .nanoseconds = 12,
                                         LS_ROUTINES (ls_brush_strokes) };

/* A stencil from the grid to the grid. */
static const LsPass *
add_on_grid (LsPlan *plan, const LsKernel *kernel, LsBrush brush, int channels, const LsPass *in,
             double margin, const LsPass *second, double second_margin)
{
  brush.stencil = (LsStencil){ .margins = { (int) ceil (margin), (int) ceil (second_margin) } };
  return ls_plan_stencil (plan, kernel, &brush.stencil, ls_working_shape (in, channels),
                          LS_INPUTS (in, second));
}

/* coats is how often the kind covers the canvas, where it is used. */
static LsStrokeKind
stroke_kind (double width, double length, double coats, double min_detail, double thickness)
{
  double half_width = MAX (width / 2, 1);
  double half_length = half_width * length;
  /* Strokes are on average 0.8 of the largest each way, and fill 0.7 of their rectangles. */
  double area = 4 * half_width * half_length * 0.8 * 0.8 * 0.7;

  return (LsStrokeKind){
    .pitch = (int) (sqrt (area * LS_LAYERS_OF_A_KIND / coats) * (1 << LS_LATTICE_SHIFT)),
    .reach = (int) hypot (half_length, half_width + LS_MAX_SAG * half_length) + 2,
    .half_width = (float) half_width,
    .half_length = (float) half_length,
    .min_detail = (float) min_detail,
    .thickness = (float) thickness,
  };
}

static void
add_strokes (LsPlan *plan, const double *values, const LsPass *flow, int shift)
{
  const LsPass *under = ls_plan_last (plan);
  double light = values[LIGHT_ANGLE] * G_PI / 180;
  LsStrokes strokes = {
    .kinds = { stroke_kind (values[SIZE] * 2.4, values[LENGTH], 3.6, 0, 0.7),
               stroke_kind (values[SIZE] * 1.25, values[LENGTH], 2.2, 0.07, 0.75),
               stroke_kind (values[SIZE] * 0.6, values[LENGTH], 2, 0.22, 0.55) },
    .grid_shift = shift,
    .seed = (int) values[SEED],
    .bristle = (float) values[BRISTLE],
    .relief = (float) values[RELIEF],
    .shine = (float) values[SHINE],
    .light_x = (float) cos (light),
    .light_y = (float) -sin (light),
  };
  LsStrokeKind widest = strokes.kinds[0];
  /* A stroke looks at the flow 0.6 of its half length away, and takes paint from within this. */
  int margin = widest.reach + (int) hypot (0.6 * widest.half_length, 1.5 * widest.half_width) + 1;
  LsReach cells = { .coarser = shift,
                    .first = -(margin >> shift) - 1,
                    .last = (margin >> shift) + 1 };
  LsPass *pass = ls_plan_add (plan, &strokes_kernel, &strokes, under->out,
                              ls_input_around (under, margin, margin));

  pass->in[1] = (LsInput){ flow, cells, cells };
}

static void
plan_brush_strokes (LsPlan *plan, const double *values)
{
  const LsPass *image = ls_plan_last (plan);
  int shift = ls_flow_shift (values[SIZE]);
  double size = values[SIZE] / (1 << shift);
  LsBrush brush = {
    .pixel_size = 1.0f / (float) (1 << shift),
    .size = (float) size,
    .step = (float) (size * (0.4 + 0.15 * values[LENGTH]) / LS_SMEAR_STEPS),
  };
  double ellipse = size * LS_KUWAHARA_RADIUS * (1 + LS_KUWAHARA_STRETCH) + 1;
  double walk = brush.step * LS_SMEAR_STEPS + 1;

  const LsPass *paint = ls_plan_paint (plan, shift);
  const LsPass *flow = ls_plan_flow (plan, paint, size, values[FLOW], values[STROKE_ANGLE]);

  paint = add_on_grid (plan, &ls_brush_flatten_kernel, brush, 4, paint, ellipse, flow, 0);
  paint = add_on_grid (plan, &ls_brush_smear_kernel, brush, 4, paint, walk, flow, walk);
  brush.stencil = (LsStencil){ .shifts = { 0, shift }, .margins = { 0, 1 } };
  ls_plan_stencil (plan, &ls_brush_enlarge_kernel, &brush.stencil, image->out,
                   LS_INPUTS (image, paint));
  add_strokes (plan, values, flow, shift);
}

static void
orient (LsValue *values, int orientation)
{
  ls_orient_angle (&values[LIGHT_ANGLE], &settings[LIGHT_ANGLE], orientation);
  ls_orient_angle (&values[STROKE_ANGLE], &settings[STROKE_ANGLE], orientation);
}

static const LsPreset presets[] = {
  { "impasto", "brush-strokes --size 1.8% --length 2.5 --bristle 0.7 --relief 0.9 --shine 0.4" },
  { "landscape", "brush-strokes --size 1.5% --length 6 --flow 0.8 --bristle 0.7 --relief 0.55 "
                 "--shine 0.2 --stroke-angle 4" },
  { "portrait", "brush-strokes --size 0.9% --length 3 --flow 0.35 --bristle 0.35 --relief 0.35 "
                "--shine 0.1 --stroke-angle 55" },
  { "poster", "brush-strokes --size 1% --length 5 --bristle 0 --relief 0 then oilify --radius "
              "0.25% --levels 24 --exponent 12 then oil-paint --radius 0.2% --levels 12" },
  { 0 },
};

const LinseedFilter ls_brush_strokes_filter = {
  .name = "brush-strokes",
  .label = N_ ("_Brush Strokes"),
  .help = N_ ("Paint with strokes that follow the forms and catch the light"),
  .settings = settings,
  .presets = presets,
  .plan = plan_brush_strokes,
  .orient = orient,
};
