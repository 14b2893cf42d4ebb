/* Filters a picture in memory, and writes it to standard output as a PPM file.
 *
 *   cc paint.c $(pkg-config --cflags --libs linseed) -o paint
 *   ./paint "oil-paint --radius 6 then sobel" >rings.ppm
 */
#include <linseed.h>
#include <stdio.h>

enum
{
  WIDTH = 320,
  HEIGHT = 240,
  CHANNELS = 3,
};

static guint8 picture[HEIGHT][WIDTH][CHANNELS], result[HEIGHT][WIDTH][CHANNELS];

static gboolean
paint (const char *text, GError **error)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, error);
  if (recipe == NULL)
    return FALSE;

  g_autoptr (LinseedEngine) engine = linseed_engine_new ("auto", error);
  if (engine == NULL)
    return FALSE;

  g_autoptr (LinseedImage) image =
      linseed_image_new_from_memory (WIDTH, HEIGHT, CHANNELS, LINSEED_SAMPLE_U8,
                                     LINSEED_LIGHT_ENCODED, picture, sizeof picture[0], error);
  if (image == NULL)
    return FALSE;

  g_autoptr (LinseedJob) job = linseed_job_new (engine, recipe, image, error);
  return job != NULL
         && linseed_job_render (job, 0, 0, WIDTH, HEIGHT, result, sizeof result[0], error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < CHANNELS; c++)
        picture[y][x][c] = (guint8) ((x * x + y * y) / (40 + 9 * c));

  if (!paint (argc > 1 ? argv[1] : "oil-paint", &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }
  printf ("P6\n%d %d\n255\n", WIDTH, HEIGHT);
  return fwrite (result, sizeof result, 1, stdout) == 1 ? 0 : 1;
}
