#include "plan/rings.h"

/* Coarse planes make at least this many rows at once, so that margins do not outweigh them. */
#define MIN_CHUNK 16

void
ls_rings_place (LsRing *rings, const LsPlan *plan, LsRect area)
{
  g_autofree LsRect *areas = ls_plan_trace_areas (plan, area);

  for (guint i = 0; i < plan->passes->len; i++)
    {
      const LsPass *pass = plan->passes->pdata[i];
      LsWork work = ls_pass_describe (pass);
      LsLayout *layout = &work.out.layout;
      int width = pass->accumulator_size > 0 ? layout->width : areas[i].width;
      int bytes = ls_round_up (width * ls_pixel_stride (layout->format), 64);

      layout->left = areas[i].x;
      layout->top = areas[i].y;
      /* An odd number of cache lines, so that a column does not fall into one set of the cache. */
      layout->pitch = bytes | 64;
      layout->stride =
          layout->pitch * (layout->format.sample == LS_WORKING ? layout->format.channels : 1);
      rings[i] = (LsRing){ .plane = work.out,
                           .at_once = pass->in[0].down.last == LS_WHOLE.last,
                           .area = areas[i],
                           .made = areas[i].y };
    }
}

double
ls_rings_count_work (const LsRing *rings, const LsPlan *plan, LsRect rect)
{
  g_autofree LsRect *areas = ls_plan_trace_areas (plan, rect);
  double pixels = 0;

  for (guint i = 0; i < plan->passes->len; i++)
    {
      LsRect left = areas[i];
      LsRect last = rings[i].at_once ? rings[i].area : left;

      left.height = MAX (last.y + last.height - rings[i].made, 0);
      pixels += ls_pass_count_work (plan->passes->pdata[i], left);
    }
  return pixels;
}

/* The rows of a plane that one chunk of its post-dominator needs, directly or through the passes
 * that lie between. The pattern repeats with the coarsest grid among them, so a chunk that is
 * longer by one such cell covers every place where it could start. */
static int
count_rows_in_use (const LsRing *rings, const LsPlan *plan, const int *shifts, guint plane,
                   guint dominator)
{
  int coarsest = 0;

  for (guint i = plane; i < dominator; i++)
    coarsest = MAX (coarsest, shifts[i] - shifts[dominator]);

  LsRange chunk = { 0, rings[dominator].chunk + (1 << coarsest) - 2 };
  g_autofree LsRange *rows = ls_plan_trace (plan, dominator, LS_DOWN, chunk, FALSE);

  return (int) MIN (rows[plane].last - rows[plane].first + 1, LINSEED_MAX_SIDE);
}

/* For each plane, the first pass through which all its uses lead. That pass sets the pace of every
 * reader of the plane. Free with g_free(). */
static guint *
find_post_dominators (const LsPlan *plan)
{
  guint *dominators = g_new0 (guint, plan->passes->len);

  for (guint reader = plan->passes->len - 1; reader > 0; reader--)
    {
      const LsPass *pass = plan->passes->pdata[reader];

      for (const LsInput *in = pass->in; in < pass->in + LS_MAX_INPUTS && in->pass != NULL; in++)
        {
          guint *known = &dominators[in->pass->index], common = reader;

          while (*known != 0 && *known != common)
            if (common < *known)
              common = dominators[common];
            else
              *known = dominators[*known];
          *known = common;
        }
    }
  return dominators;
}

guint64
ls_rings_size (LsRing *rings, const LsPlan *plan, int band)
{
  guint last = plan->passes->len - 1;
  g_autofree guint *dominators = find_post_dominators (plan);
  g_autofree int *shifts = ls_plan_find_shifts (plan, LS_DOWN);
  guint64 size = 0;

  for (guint i = 0; i <= last; i++)
    rings[i].chunk =
        rings[i].at_once ? rings[i].area.height : MAX (band >> shifts[i], MIN (band, MIN_CHUNK));

  for (guint i = 0; i <= last; i++)
    {
      LsLayout *layout = &rings[i].plane.layout;

      layout->rows = rings[i].at_once ? rings[i].chunk
                     : i == last      ? band
                                      : count_rows_in_use (rings, plan, shifts, i, dominators[i]);
      layout->rows = MIN (layout->rows + (rings[i].double_buffered ? band : 0),
                          MIN (rings[i].area.height, layout->height));
      if (!rings[i].borrowed)
        size += (guint64) layout->rows * layout->stride;
    }
  return size;
}

LsRect
ls_ring_next_rows (const LsRing *ring, int end, gboolean unbroken)
{
  const LsLayout *layout = &ring->plane.layout;
  int rows = (ring->at_once ? ring->area.y + ring->area.height : end) - ring->made;

  /* A few rows over a chunk are not worth a pass of their own, so the chunks are made even. */
  rows = (rows - 1) / ((rows - 1) / ring->chunk + 1) + 1;
  if (unbroken)
    rows = MIN (rows, layout->rows - (ring->made - layout->top) % layout->rows);
  return (LsRect){ ring->area.x, ring->made, ring->area.width, rows };
}

LsPlane
ls_ring_view (const LsRing *ring, int first_row)
{
  LsPlane plane = ring->plane;

  g_assert (first_row >= plane.layout.top && first_row >= ring->made - plane.layout.rows);
  plane.layout.top = first_row - (first_row - plane.layout.top) % plane.layout.rows;
  return plane;
}
