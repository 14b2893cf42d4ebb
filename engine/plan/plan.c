#include "plan/plan.h"

#include "recipe/filter.h"

static void
free_pass (gpointer data)
{
  LsPass *pass = data;

  g_free (pass->settings);
  g_free (pass);
}

static LsPlan *
make_plan (const LinseedRecipe *recipe, LsShape image, gboolean may_fuse)
{
  LsPlan *plan = g_new0 (LsPlan, 1);
  const LinseedFilter *filter;

  plan->may_fuse = may_fuse;
  plan->passes = g_ptr_array_new_with_free_func (free_pass);
  ls_plan_add (plan, NULL, NULL, image, (LsInput){ 0 });
  for (guint step = 0; (filter = linseed_recipe_filter_at (recipe, step)) != NULL; step++)
    {
      double values[LS_MAX_SETTINGS];

      for (guint i = 0; filter->settings[i].name != NULL; i++)
        values[i] = linseed_recipe_resolve (recipe, step, filter->settings[i].name, image.width,
                                            image.height);
      filter->plan (plan, values);
    }
  return plan;
}

LsPlan *
ls_plan_new (const LinseedRecipe *recipe, LsShape image)
{
  return make_plan (recipe, image, FALSE);
}

LsPlan *
ls_plan_new_for_cpu (const LinseedRecipe *recipe, LsShape image)
{
  return make_plan (recipe, image, TRUE);
}

void
ls_plan_free (LsPlan *plan)
{
  g_ptr_array_unref (plan->passes);
  g_free (plan);
}

LsPass *
ls_plan_add (LsPlan *plan, const LsKernel *kernel, gconstpointer settings, LsShape out, LsInput in)
{
  LsPass *pass = g_new (LsPass, 1);

  *pass = (LsPass){
    .index = plan->passes->len,
    .kernel = kernel,
    .settings = kernel != NULL ? g_memdup2 (settings, kernel->settings_size) : NULL,
    .in = { in },
    .out = out,
    .effort = 1,
  };
  g_ptr_array_add (plan->passes, pass);
  return pass;
}

const LsPass *
ls_plan_last (const LsPlan *plan)
{
  return plan->passes->pdata[plan->passes->len - 1];
}

LsInput
ls_input_around (const LsPass *pass, int margin_x, int margin_y)
{
  return (LsInput){ pass, { 0, 0, -margin_x, margin_x }, { 0, 0, -margin_y, margin_y } };
}

LsShape
ls_working_shape (const LsPass *like, int channels)
{
  return (LsShape){ { LS_WORKING, channels }, like->out.width, like->out.height };
}

static LsReach
reach_of (const LsInput *input, LsAxis axis)
{
  return axis == LS_DOWN ? input->down : input->across;
}

static LsRange
follow (const LsInput *input, LsAxis axis, LsRange results, gboolean bounded)
{
  LsReach by = reach_of (input, axis);
  int end = (axis == LS_DOWN ? input->pass->out.height : input->pass->out.width) - 1;
  gint64 first = (results.first * (1 << by.finer) >> by.coarser) + by.first;
  gint64 last = (results.last * (1 << by.finer) >> by.coarser) + by.last;

  return bounded ? (LsRange){ CLAMP (first, 0, end), CLAMP (last, 0, end) }
                 : (LsRange){ first, last };
}

LsRect
ls_input_needed (const LsInput *input, LsRect results)
{
  return ls_rect_of (follow (input, LS_ACROSS, ls_range_of (results, LS_ACROSS), TRUE),
                     follow (input, LS_DOWN, ls_range_of (results, LS_DOWN), TRUE));
}

LsRange *
ls_plan_trace (const LsPlan *plan, guint pass, LsAxis axis, LsRange range, gboolean bounded)
{
  LsRange *ranges = g_new0 (LsRange, pass + 1);

  for (guint i = 0; i < pass; i++)
    ranges[i] = (LsRange){ G_MAXINT64, G_MININT64 };
  ranges[pass] = range;

  for (guint i = pass; i > 0; i--)
    {
      const LsInput *in = ((const LsPass *) plan->passes->pdata[i])->in;

      for (int k = 0; k < LS_MAX_INPUTS && in[k].pass != NULL && ranges[i].first <= ranges[i].last;
           k++)
        {
          LsRange needed = follow (&in[k], axis, ranges[i], bounded);
          LsRange *known = &ranges[in[k].pass->index];

          *known = (LsRange){ MIN (known->first, needed.first), MAX (known->last, needed.last) };
        }
    }
  return ranges;
}

int *
ls_plan_find_shifts (const LsPlan *plan, LsAxis axis)
{
  int *shifts = g_new0 (int, plan->passes->len);

  for (guint i = 1; i < plan->passes->len; i++)
    {
      const LsInput *in = ((const LsPass *) plan->passes->pdata[i])->in;

      shifts[i] = shifts[in->pass->index] + reach_of (in, axis).finer - reach_of (in, axis).coarser;
    }
  return shifts;
}

double
ls_pass_count_work (const LsPass *pass, LsRect results)
{
  return (double) results.width * results.height * pass->effort;
}

static LsPlane
empty_plane (LsShape shape)
{
  return (LsPlane){ NULL, { shape.format, shape.width, shape.height } };
}

LsWork
ls_pass_describe (const LsPass *pass)
{
  LsWork work = { .out = empty_plane (pass->out), .settings = pass->settings };

  for (int i = 0; i < LS_MAX_INPUTS; i++)
    if (pass->in[i].pass != NULL)
      work.in[i] = empty_plane (pass->in[i].pass->out);
  return work;
}
