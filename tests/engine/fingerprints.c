/* Prints a checksum of the result of seeded work, a line for each case. Builds for different
 * processors must print the same; tools/release-steps/check-arm64 compares them. */
#include "selftest/differential.h"

#include <stdlib.h>

#define ROUNDS 6
#define MAX_PIXELS 20000

static void
print_case (LinseedEngine *engine, const LinseedRecipe *recipe, LinseedImage *image)
{
  LsShape shape = image->shape;
  gsize stride = shape.width * linseed_image_get_pixel_size (image);
  g_autofree guint8 *pixels = g_malloc (stride * shape.height);
  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedJob) job = linseed_job_new (engine, recipe, image, &error);

  if (job == NULL
      || !linseed_job_render (job, 0, 0, shape.width, shape.height, pixels, stride, &error))
    g_error ("%s", error->message);

  g_autofree char *text = linseed_recipe_to_string (recipe);
  g_autofree char *sum =
      g_compute_checksum_for_data (G_CHECKSUM_MD5, pixels, stride * shape.height);

  g_print ("%s %dx%d, %d channels of sample %d, light %d: %s\n", sum, shape.width, shape.height,
           shape.format.channels, shape.format.sample, shape.format.linear, text);
}

int
main (void)
{
  g_autoptr (LinseedEngine) engine = linseed_engine_new ("cpu", NULL);
  const LinseedFilter *filter;

  for (guint f = 0; (filter = linseed_filter_at (f)) != NULL; f++)
    for (guint i = 0; i < ROUNDS * LS_N_FORMATS; i++)
      {
        g_autoptr (GRand) rand = g_rand_new_with_seed (f << 16 | i);
        g_autoptr (LinseedRecipe) recipe = linseed_recipe_new ();

        if (i < LS_N_FORMATS)
          linseed_recipe_append (recipe, linseed_filter_get_name (filter), NULL);
        else
          ls_random_step (rand, recipe, filter, i < 4 * LS_N_FORMATS ? 12 : 2000);

        g_autoptr (LinseedImage) image =
            ls_random_image (rand, ls_random_shape (rand, ls_format_at (i), recipe, MAX_PIXELS));

        print_case (engine, recipe, image);
      }
  return EXIT_SUCCESS;
}
