/* A separable formula, through the processor's stencil driver. */
#define LS_ISA baseline

#include "common/stencil/stencil.h"
#include "devices/devices.h"
#include "plan/tiler.h"

#define WIDTH 300
#define HEIGHT 70

typedef struct
{
  LsStencil stencil;
} Settings;

/* The pixel two further along, less the one before. */
LS_INLINE LsPixel
difference (const LsWindow *in, int x, int y, const Settings *settings)
{
  LsPixel pixel = ls_window_along (in, x, y, 2, &settings->stencil);

  pixel.c[0] = ls_bits (ls_from_bits (pixel.c[0])
                        - ls_from_bits (ls_window_along (in, x, y, -1, &settings->stencil).c[0]));
  return pixel;
}

LS_CPU_STENCIL (difference, Settings)

static void
test_both_axes (void)
{
  static const LsKernel kernel = { sizeof (Settings), .cpu = { &difference_baseline } };
  static float products[HEIGHT][WIDTH], found[HEIGHT][WIDTH];

  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      products[y][x] = (float) (x * y);

  g_autoptr (LinseedImage) image =
      linseed_image_new_from_memory (WIDTH, HEIGHT, 1, LINSEED_SAMPLE_FLOAT, LINSEED_LIGHT_LINEAR,
                                     products, sizeof *products, NULL);
  g_autoptr (LsPlan) plan = ls_plan_new (image);
  Settings settings = { .stencil.margins = { 2 } };
  LsLimits limits = { 1, G_MAXUINT32, LS_ISA_BASELINE, .tile_width = 37, .tile_height = 9 };

  ls_plan_separable (plan, &kernel, &settings.stencil, image->shape);

  g_autoptr (LsTiler) tiler = ls_tiler_new (ls_cpu_device (), plan, image, &limits);

  g_assert_true (ls_tiler_render (tiler, (LsRect){ 0, 0, WIDTH, HEIGHT }, (guint8 *) found,
                                  sizeof *found, &(LsProgress){ 0 }, NULL, NULL));
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      g_assert_cmpfloat (found[y][x], ==,
                         (MIN (x + 2, WIDTH - 1) - MAX (x - 1, 0))
                             * (MIN (y + 2, HEIGHT - 1) - MAX (y - 1, 0)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/separable/one-formula-runs-across-and-then-down", test_both_axes);
  return g_test_run ();
}
