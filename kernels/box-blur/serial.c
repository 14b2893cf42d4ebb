/* The three passes, one pixel at a time. */
#include "box-blur/window.h"

#define TILE_WIDTH 64

static LsTiling
tile_strips (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 16 };
}

static void
sum_strips (const LsWork *work, LsRect tile, void *scratch)
{
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = tile.x; x < tile.x + tile.width; x++)
      ls_box_sum_strip (&work->in[0], &work->out, x, y, *(const LsBox *) work->settings);
}

static void
slide (const LsWork *work, LsWindow *window, int x, int y, int across, const LsBox *box)
{
  LsValues mean = ls_window_slide (window, &work->in[0], x, y, across, *box);

  ls_store_pixel (&work->out, x, y, ls_from_working (mean, work->out.layout.format, box->working));
}

static LsTiling
tile_down (const LsWork *work)
{
  return (LsTiling){ TILE_WIDTH, 1024, TILE_WIDTH * sizeof (LsWindow) };
}

static void
slide_down (const LsWork *work, LsRect tile, void *scratch)
{
  const LsBox *box = work->settings;
  LsWindow *windows = scratch;

  for (int x = 0; x < tile.width; x++)
    windows[x] = ls_window_gather (&work->in[0], &work->in[1], tile.x + x, tile.y - box->radius,
                                   tile.y + box->radius, *box);
  for (int y = tile.y; y < tile.y + tile.height; y++)
    for (int x = 0; x < tile.width; x++)
      slide (work, &windows[x], tile.x + x, y, 0, box);
}

static LsTiling
tile_across (const LsWork *work)
{
  return (LsTiling){ 8192, 8 };
}

static void
slide_across (const LsWork *work, LsRect tile, void *scratch)
{
  const LsBox *box = &((const LsBoxBlur *) work->settings)->across;

  for (int y = tile.y; y < tile.y + tile.height; y++)
    {
      LsWindow window = { 0 };

      for (int x = tile.x - box->radius; x < tile.x + box->radius; x++)
        ls_window_add (&window, ls_box_values (&work->in[0], x, y, *box), 1, *box);
      for (int x = tile.x; x < tile.x + tile.width; x++)
        slide (work, &window, x, y, 1, box);
    }
}

const LsRoutine ls_box_strips_serial = { tile_strips, sum_strips };
const LsRoutine ls_box_down_serial = { tile_down, slide_down };
const LsRoutine ls_box_across_serial = { tile_across, slide_across };
