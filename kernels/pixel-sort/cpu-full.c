/* The full sort: radix.h on each line, with the keys made by vectors. */
#include "pixel-sort/cpu-lines.h"
#include "pixel-sort/radix.h"

typedef struct
{
  Lines lines;
  LsRadix radix;
} Scratch;

static Scratch
divide (LsScratch *scratch, const LsWork *work)
{
  const LsPixelSort *settings = work->settings;
  int length = settings->down ? work->out.layout.height : work->out.layout.width;
  Lines lines = take_lines (scratch, work, length);

  return (Scratch){ lines, ls_take_radix (scratch, length + LS_LANES) };
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };
  Scratch parts = divide (&scratch, work);

  return tiling_of (&parts.lines, work, scratch.used);
}

static const int32_t *
order_line (const LsWork *work, const LsSortWindow *window, void *radix)
{
  return ls_order_line (*(const LsRadix *) radix, window->length, work->out.layout.format,
                        *(const LsPixelSort *) work->settings)
         + window->start;
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  Scratch parts = divide (&(LsScratch){ scratch }, work);

  sort_lines (work, tile, &parts.lines, parts.radix.keys, order_line, &parts.radix);
}

const LsRoutine LS_CPU (ls_full_sort) = { tiling, run };
