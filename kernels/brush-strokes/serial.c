/* Each stroke in turn is laid on each pixel of the rectangle around it. The vector routine
 * shares the walk over the strokes, which has one lane. */
#include "brush-strokes/formulas.h"

#define TILE 64

void
ls_visit_strokes (const LsWork *work, LsRect tile,
                  void (*visit) (const LsStroke *stroke, LsRect touched, void *data), void *data)
{
  const LsStrokes *settings = work->settings;

  for (int layer = 0; layer < LS_STROKE_LAYERS; layer++)
    {
      LsStrokeKind kind = settings->kinds[layer / LS_LAYERS_OF_A_KIND];
      LsRect cells = ls_stroke_cells (tile, kind);

      for (int i = 0; i < cells.width * cells.height; i++)
        {
          LsStroke stroke =
              ls_make_stroke (&work->in[0], &work->in[1], tile, layer, cells.x + i % cells.width,
                              cells.y + i / cells.width, kind, settings);
          LsRect touched = { ls_max (stroke.x - stroke.reach_x, tile.x),
                             ls_max (stroke.y - stroke.reach_y, tile.y) };

          touched.width = ls_min (stroke.x + stroke.reach_x + 1, tile.x + tile.width) - touched.x;
          touched.height = ls_min (stroke.y + stroke.reach_y + 1, tile.y + tile.height) - touched.y;
          if (touched.width > 0 && touched.height > 0)
            visit (&stroke, touched, data);
        }
    }
}

typedef struct
{
  const LsStrokes *settings;
  LsRect rect;
  LsValues under[TILE][TILE];
  LsCanvas canvas[TILE][TILE];
} Tile;

static LsTiling
tiling (const LsWork *work)
{
  return (LsTiling){ TILE, TILE, sizeof (Tile) };
}

static void
lay (const LsStroke *stroke, LsRect touched, void *data)
{
  Tile *tile = data;

  for (int y = touched.y; y < touched.y + touched.height; y++)
    for (int x = touched.x; x < touched.x + touched.width; x++)
      {
        LsStrokePlace place = ls_stroke_place (stroke, x, y);

        if (ls_stroke_outside (place) < 1)
          ls_lay_stroke (&tile->canvas[y - tile->rect.y][x - tile->rect.x],
                         tile->under[y - tile->rect.y][x - tile->rect.x], stroke, place,
                         tile->settings);
      }
}

static void
run (const LsWork *work, LsRect rect, void *scratch)
{
  LsFormat format = work->out.layout.format;
  Tile *tile = scratch;

  tile->settings = work->settings;
  tile->rect = rect;
  for (int y = 0; y < rect.height; y++)
    for (int x = 0; x < rect.width; x++)
      {
        tile->under[y][x] =
            ls_paint_of (ls_load_pixel (&work->in[0], rect.x + x, rect.y + y), format);
        tile->canvas[y][x] = (LsCanvas){ tile->under[y][x] };
      }
  ls_visit_strokes (work, rect, lay, tile);
  for (int y = 0; y < rect.height; y++)
    for (int x = 0; x < rect.width; x++)
      ls_store_pixel (&work->out, rect.x + x, rect.y + y,
                      ls_paint_onto (ls_load_pixel (&work->in[0], rect.x + x, rect.y + y),
                                     ls_light_canvas (tile->canvas[y][x], tile->settings), format));
}

const LsRoutine ls_brush_strokes_serial = { tiling, run };
