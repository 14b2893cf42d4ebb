#include "filters/filters.h"

#define ADDRESS(filter) &(filter),

static const LinseedFilter *const filters[] = { LS_EACH_FILTER (ADDRESS) };

const LsChoice ls_light_choices[] = {
  [LS_LIGHT_LINEAR] = { "linear", N_ ("Linear light") },
  [LS_LIGHT_ENCODED] = { "encoded", N_ ("Encoded (sRGB) values") },
  { 0 },
};

LsShape
ls_working_shape (const LsPass *like, int channels)
{
  return (LsShape){ { LS_WORKING, channels }, like->out.width, like->out.height };
}

const LsPass *
ls_plan_stencil (LsPlan *plan, const LsKernel *kernel, const LsStencil *stencil, LsShape out,
                 const LsPass *in, const LsPass *second)
{
  LsPass *pass = ls_plan_add (plan, kernel, stencil, out, (LsInput){ 0 });

  for (int i = 0; i < (second != NULL ? 2 : 1); i++)
    {
      LsReach reach = { 0, stencil->shifts[i], -stencil->margins[i], stencil->margins[i] };

      pass->in[i] = (LsInput){ i == 0 ? in : second, reach, reach };
    }
  return pass;
}

const LinseedFilter *
linseed_filter_at (guint index)
{
  return index < G_N_ELEMENTS (filters) ? filters[index] : NULL;
}

const LinseedFilter *
linseed_filter_find (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    if (g_str_equal (filters[i]->name, name))
      return filters[i];
  return NULL;
}

const char *
linseed_filter_get_name (const LinseedFilter *filter)
{
  return filter->name;
}

const char *
linseed_filter_get_label (const LinseedFilter *filter)
{
  return _ (filter->label);
}

const char *
linseed_filter_get_help (const LinseedFilter *filter)
{
  return _ (filter->help);
}

const LinseedSetting *
linseed_filter_setting_at (const LinseedFilter *filter, guint index)
{
  for (const LinseedSetting *setting = filter->settings; setting->name != NULL; setting++)
    if (index-- == 0)
      return setting;
  return NULL;
}

const LinseedSetting *
linseed_filter_find_setting (const LinseedFilter *filter, const char *name)
{
  for (const LinseedSetting *setting = filter->settings; setting->name != NULL; setting++)
    if (g_str_equal (setting->name, name))
      return setting;
  return NULL;
}
