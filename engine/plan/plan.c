#include "plan/plan.h"

static void
free_pass (gpointer data)
{
  LsPass *pass = data;

  g_clear_pointer (&pass->source, linseed_image_unref);
  g_free (pass->settings);
  g_free (pass);
}

LsPlan *
ls_plan_new (const LinseedImage *image)
{
  LsPlan *plan = g_new (LsPlan, 1);

  *plan = (LsPlan){ g_ptr_array_new_with_free_func (free_pass), image };
  ls_plan_add (plan, NULL, NULL, image->shape, (LsInput){ 0 });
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
    .effort = 1,
  };
  g_ptr_array_add (plan->passes, pass);
  return pass;
}

const LsPass *
ls_plan_add_source (LsPlan *plan, LinseedImage *source, int shift)
{
  LsPass *pass = ls_plan_add (plan, NULL, NULL, source->shape, (LsInput){ 0 });

  pass->source = source;
  pass->shift = shift;
  return pass;
}

const LsPass *
ls_plan_stencil (LsPlan *plan, const LsKernel *kernel, const LsStencil *stencil, LsShape out,
                 const LsPass *const inputs[LS_MAX_INPUTS])
{
  LsPass *pass = ls_plan_add (plan, kernel, stencil, out, (LsInput){ 0 });

  for (int i = 0; i < LS_MAX_INPUTS && inputs[i] != NULL; i++)
    if (stencil->shifts[i] == LS_LOOKUP_TABLE)
      pass->in[i] = (LsInput){ inputs[i], LS_WHOLE, LS_WHOLE };
    else
      {
        pass->in[i] =
            ls_input_around (inputs[i], ls_margin_across (stencil, i), ls_margin_down (stencil, i));
        pass->in[i].across.coarser = pass->in[i].down.coarser = stencil->shifts[i];
      }
  return pass;
}

const LsPass *
ls_plan_separable (LsPlan *plan, const LsKernel *kernel, LsStencil *stencil, LsShape out)
{
  const LsPass *in = ls_plan_last (plan);

  stencil->extent = LS_STENCIL_ACROSS;
  in = ls_plan_stencil (plan, kernel, stencil, ls_working_shape (in, out.format.channels),
                        LS_INPUTS (in));
  stencil->extent = LS_STENCIL_DOWN;
  return ls_plan_stencil (plan, kernel, stencil, out, LS_INPUTS (in));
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

static LsFootprint
reach_of (const LsInput *input, LsAxis axis)
{
  return axis == LS_DOWN ? input->down : input->across;
}

static LsRange
follow (const LsInput *input, LsAxis axis, LsRange results, gboolean bounded)
{
  LsFootprint by = reach_of (input, axis);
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

LsRect *
ls_plan_trace_areas (const LsPlan *plan, LsRect rect)
{
  guint last = plan->passes->len - 1;
  g_autofree LsRange *across =
      ls_plan_trace (plan, last, LS_ACROSS, ls_range_of (rect, LS_ACROSS), TRUE);
  g_autofree LsRange *down = ls_plan_trace (plan, last, LS_DOWN, ls_range_of (rect, LS_DOWN), TRUE);
  LsRect *areas = g_new0 (LsRect, last + 1);

  for (guint i = 0; i <= last; i++)
    if (down[i].first <= down[i].last)
      areas[i] = ls_rect_of (across[i], down[i]);
  return areas;
}

LsRect
ls_plan_trace_back (const LsPlan *plan, LsRect rect)
{
  g_autofree LsRect *areas = ls_plan_trace_areas (plan, rect);

  return areas[0];
}

int *
ls_plan_find_shifts (const LsPlan *plan, LsAxis axis)
{
  int *shifts = g_new0 (int, plan->passes->len);

  for (guint i = 1; i < plan->passes->len; i++)
    {
      const LsPass *pass = plan->passes->pdata[i];
      const LsInput *in = pass->in;

      shifts[i] = pass->kernel == NULL ? pass->shift
                                       : shifts[in->pass->index] + reach_of (in, axis).finer
                                             - reach_of (in, axis).coarser;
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

  if (pass->accumulator_size > 0)
    work.out = empty_plane ((LsShape){ { LS_U8, 1 }, pass->accumulator_size, 1 });
  for (int i = 0; i < LS_MAX_INPUTS; i++)
    if (pass->in[i].pass != NULL)
      work.in[i] = empty_plane (pass->in[i].pass->out);
  return work;
}
