#include "plan.h"

#include "filter.h"

static void
free_pass (gpointer data)
{
  LsPass *pass = data;

  g_free (pass->settings);
  g_free (pass);
}

LsPlan *
ls_plan_new (const LinseedRecipe *recipe, LsShape image)
{
  LsPlan *plan = g_new (LsPlan, 1);
  const LinseedFilter *filter;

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

static void
reach (LsReach by, int size, int *start, int *count)
{
  int first = ls_clamp ((*start << by.up >> by.down) + by.first, 0, size - 1);
  int last = ls_clamp (((*start + *count - 1) << by.up >> by.down) + by.last, 0, size - 1);

  *start = first;
  *count = last - first + 1;
}

LsRect
ls_input_needed (const LsInput *input, LsRect results)
{
  reach (input->across, input->pass->out.width, &results.x, &results.width);
  reach (input->down, input->pass->out.height, &results.y, &results.height);
  return results;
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
