/* How far a recipe reaches, worked out from what each pass of its plan reads. */
#include "plan/plan.h"

static int
find_margin (const LsPlan *plan, LsAxis axis)
{
  guint last = plan->passes->len - 1;
  g_autofree int *shifts = ls_plan_find_shifts (plan, axis);
  int coarsest = 0;
  gint64 margin = 0;

  for (guint i = 0; i <= last; i++)
    coarsest = MAX (coarsest, shifts[i]);

  /* The pattern repeats with the coarsest grid. */
  for (int at = 0; at < 1 << coarsest; at++)
    {
      g_autofree LsRange *needed = ls_plan_trace (plan, last, axis, (LsRange){ at, at }, FALSE);

      margin = MAX (margin, MAX (at - needed->first, needed->last - at));
    }
  return (int) MIN (margin, LINSEED_MAX_SIDE);
}

void
linseed_recipe_get_margin (const LinseedRecipe *recipe, int width, int height, int *across,
                           int *down)
{
  *across = *down = 0;

  /* The pixel format can decide between algorithms that reach differently. */
  for (int sample = LS_U8; sample <= LS_FLOAT; sample++)
    for (int channels = 3; channels <= 4; channels++)
      for (int linear = FALSE; linear <= TRUE; linear++)
        {
          g_autoptr (LsPlan) plan =
              ls_plan_new (recipe, (LsShape){ { sample, channels, linear }, width, height });

          int columns = find_margin (plan, LS_ACROSS), rows = find_margin (plan, LS_DOWN);

          *across = MAX (*across, columns);
          *down = MAX (*down, rows);
        }
}
