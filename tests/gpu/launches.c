/* Prints how an H100 would launch each pass of everyday work, for tools/ci/gpu-budget.py. A line
 * has the work, the entry, a block's threads and shared bytes, and for each pixel of the picture
 * the bytes that are read and written and the launch's own estimate of its instructions. */
#include "common/gpu/launch.h"
#include "common/stats/host.h"
#include "recipe/filter.h"

static const LsGpuLimits h100 = { 132, LS_MAX_THREADS, 227 << 10 };
static const LsShape picture = { { LS_U8, 4 }, 6000, 4000 };

static double
count_bytes (LsShape shape)
{
  return (double) shape.width * shape.height * shape.format.channels
         * ls_sample_size (shape.format);
}

static void
print_launch (const char *name, const LsGpuRoutine *routine, const LsWork *work, LsShape covered,
              double bytes)
{
  LsLaunch launch = routine->shape (work, (LsRect){ 0, 0, covered.width, covered.height }, h100);
  double tiles = ceil ((double) covered.width / launch.tile_width)
                 * ceil ((double) covered.height / launch.tile_height);
  double pixels = (double) picture.width * picture.height;

  g_print ("%s\t%s\t%d\t%d\t%g\t%g\n", name, launch.entry, launch.threads, launch.shared,
           bytes / pixels, tiles * launch.tile_cost / pixels);
}

static void
print_recipe (const char *text)
{
  g_autoptr (LinseedRecipe) recipe = linseed_recipe_parse (text, NULL);
  g_autoptr (LsPlan) plan = ls_recipe_plan (recipe, &(LinseedImage){ picture });

  for (guint i = 1; i < plan->passes->len; i++)
    {
      const LsPass *pass = plan->passes->pdata[i];
      LsWork work = ls_pass_describe (pass);
      double bytes = count_bytes (pass->out);

      for (int k = 0; k < LS_MAX_INPUTS && pass->in[k].pass != NULL; k++)
        bytes += k == 0 || pass->in[k].pass != pass->in[0].pass
                     ? count_bytes (pass->in[k].pass->out)
                     : 0;
      if (pass->kernel != NULL)
        print_launch (text, pass->kernel->gpu, &work, pass->out, bytes);
    }
}

int
main (void)
{
  for (guint i = 0; linseed_filter_at (i) != NULL; i++)
    print_recipe (linseed_filter_get_name (linseed_filter_at (i)));
  print_recipe ("gaussian-blur --sigma 20");
  print_recipe ("pixel-sort --full");

  LsWork counting = { { ls_whole_plane (picture, NULL, 0) }, .settings = &(LsStats){ 0 } };

  print_launch ("stats", &ls_stats_gpu, &counting, picture, count_bytes (picture));
  return 0;
}
