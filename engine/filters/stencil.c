/* Plans a pass of kernels/common/stencil. */
#include "filters/filters.h"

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
