#include <linseed.h>
#include <string.h>

#define SIDE 3000

static void
get_margin (const char *text, int *across, int *down)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);

  linseed_recipe_get_margin (recipe, SIDE, SIDE, across, down);
}

static void
test_sum (void)
{
  int across, down;

  get_margin ("oil-paint --radius 1% then sobel then gaussian-blur --sigma 2 --sigma-y 0", &across,
              &down);
  g_assert_cmpint (across, ==, 30 + 1 + 11);
  g_assert_cmpint (down, ==, 30 + 1);
}

/* data is the pixel being rendered, its margins across and down. */
static gboolean
read_within_margin (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
                    GError **error)
{
  const int *at = data;

  g_assert_cmpint (x, >=, at[0] - at[1]);
  g_assert_cmpint (x + width - 1, <=, at[0] + at[1]);
  g_assert_cmpint (y, >=, at[0] - at[2]);
  g_assert_cmpint (y + height - 1, <=, at[0] + at[2]);
  for (int row = 0; row < height; row++)
    memset ((char *) pixels + row * stride, 0, width);
  return TRUE;
}

static void
test_reads (void)
{
  const char *texts[] = { "gaussian-blur --sigma 4.1 --light encoded",
                          "gaussian-blur --sigma 9",
                          "gaussian-blur --sigma 150 --sigma-y 3",
                          "sobel --smooth 20",
                          "box-blur --radius 130",
                          "gaussian-blur --sigma 30 then oil-paint --radius 3" };
  g_autoptr (LinseedEngine) engine = linseed_engine_new ("cpu", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    for (int position = 0; position < SIDE; position += 97)
      {
        int at[3] = { position };
        guint8 pixel;
        get_margin (texts[i], &at[1], &at[2]);

        g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (texts[i], NULL);
        g_autoptr (LinseedImage) image = linseed_image_new_from_reader (
            SIDE, SIDE, 1, LINSEED_SAMPLE_U8, LINSEED_LIGHT_ENCODED, read_within_margin, at, NULL);
        g_autoptr (LinseedJob) job = linseed_job_new (engine, recipe, image, NULL);
        g_assert_true (linseed_job_render (job, position, position, 1, 1, &pixel, 1, NULL));
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/margin/is-the-sum-of-the-steps", test_sum);
  g_test_add_func ("/margin/holds-every-pixel-that-a-job-reads", test_reads);
  return g_test_run ();
}
