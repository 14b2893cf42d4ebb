/* How far a recipe reaches, worked out from what each pass of its plan reads. */
#include "plan.h"

/* Along one direction, element i of a plane is decided by the image's pixels from i * step + first
 * to i * step + last. */
typedef struct
{
  gint64 step, first, last;
} Span;

static void
widen (Span *span, Span input, LsReach by)
{
  span->step = input.step << by.up >> by.down;

  /* On the way to a finer plane, several elements share the same inputs. */
  gint64 rounding = MAX (input.step - span->step, 0);

  span->first = MIN (span->first, input.first + by.first * input.step - rounding);
  span->last = MAX (span->last, input.last + by.last * input.step);
}

static int
find_margin (const LsPlan *plan, gboolean down)
{
  g_autofree Span *spans = g_new (Span, plan->passes->len);

  spans[0] = (Span){ .step = 1 };
  for (guint index = 1; index < plan->passes->len; index++)
    {
      const LsPass *pass = plan->passes->pdata[index];

      spans[index] = (Span){ .first = G_MAXINT64, .last = G_MININT64 };
      for (const LsInput *in = pass->in; in < pass->in + LS_MAX_INPUTS && in->pass != NULL; in++)
        widen (&spans[index], spans[in->pass->index], down ? in->down : in->across);
    }

  Span result = spans[plan->passes->len - 1];

  return (int) MIN (MAX (-result.first, result.last), LINSEED_MAX_SIDE);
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

          int columns = find_margin (plan, FALSE), rows = find_margin (plan, TRUE);

          *across = MAX (*across, columns);
          *down = MAX (*down, rows);
        }
}
