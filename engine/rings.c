#include "rings.h"

/* Coarse planes make at least this many rows at once, so that margins do not outweigh them. */
#define LEAST_STEP 16

static LsRect
unite (LsRect a, LsRect b)
{
  int x = MIN (a.x, b.x);
  int y = MIN (a.y, b.y);

  if (a.width == 0)
    return b;
  return (LsRect){ x, y, MAX (a.x + a.width, b.x + b.width) - x,
                   MAX (a.y + a.height, b.y + b.height) - y };
}

/* What each pass must make for a rectangle of the result. Free with g_free(). */
static LsRect *
trace_back (const LsPlan *plan, LsRect rect)
{
  LsRect *areas = g_new0 (LsRect, plan->passes->len);

  areas[plan->passes->len - 1] = rect;
  for (guint i = plan->passes->len - 1; i > 0; i--)
    {
      const LsPass *pass = plan->passes->pdata[i];

      for (const LsInput *in = pass->in; in < pass->in + LS_MAX_INPUTS && in->pass != NULL; in++)
        areas[in->pass->index] = unite (areas[in->pass->index], ls_input_needed (in, areas[i]));
    }
  return areas;
}

LsRect
ls_plan_trace_back (const LsPlan *plan, LsRect rect)
{
  g_autofree LsRect *areas = trace_back (plan, rect);

  return areas[0];
}

void
ls_rings_place (LsRing *rings, const LsPlan *plan, LsRect area)
{
  g_autofree LsRect *areas = trace_back (plan, area);

  for (guint i = 0; i < plan->passes->len; i++)
    {
      LsWork work = ls_pass_describe (plan->passes->pdata[i]);
      LsLayout *layout = &work.out.layout;
      int bytes = ls_round_up (areas[i].width * ls_pixel_step (layout->format), 64);

      layout->left = areas[i].x;
      layout->top = areas[i].y;
      /* An odd number of cache lines, so that a column does not fall into one set of the cache. */
      layout->pitch = bytes | 64;
      layout->stride =
          layout->pitch * (layout->format.sample == LS_WORKING ? layout->format.channels : 1);
      rings[i] = (LsRing){ .plane = work.out, .area = areas[i], .made = areas[i].y };
    }
}

double
ls_rings_count_work (const LsRing *rings, const LsPlan *plan, LsRect rect)
{
  g_autofree LsRect *areas = trace_back (plan, rect);
  double pixels = 0;

  for (guint i = 0; i < plan->passes->len; i++)
    pixels += (double) areas[i].width * MAX (areas[i].y + areas[i].height - rings[i].made, 0);
  return pixels;
}

typedef struct
{
  gboolean reached;
  gint64 first, last;
} Rows;

/* The rows of a plane that one step of its last reader needs, directly or through the passes that
 * lie between. The pattern repeats with the coarsest grid among them, so a step that is longer by
 * one such cell covers every place where it could start. */
static int
count_rows_in_use (const LsRing *rings, const LsPlan *plan, const int *shifts, guint plane,
                   guint last_reader)
{
  g_autofree Rows *rows = g_new0 (Rows, last_reader + 1);
  int coarsest = 0;

  for (guint i = plane; i < last_reader; i++)
    coarsest = MAX (coarsest, shifts[i] - shifts[last_reader]);
  rows[last_reader] = (Rows){ TRUE, 0, rings[last_reader].step + (1 << coarsest) - 2 };

  for (guint i = last_reader; i > plane; i--)
    {
      const LsPass *pass = plan->passes->pdata[i];

      for (int k = 0; k < LS_MAX_INPUTS && pass->in[k].pass != NULL && rows[i].reached; k++)
        {
          LsReach reach = pass->in[k].down;
          Rows *known = &rows[pass->in[k].pass->index];
          gint64 first = (rows[i].first * (1 << reach.up) >> reach.down) + reach.first;
          gint64 last = (rows[i].last * (1 << reach.up) >> reach.down) + reach.last;

          *known = known->reached
                       ? (Rows){ TRUE, MIN (first, known->first), MAX (last, known->last) }
                       : (Rows){ TRUE, first, last };
        }
    }
  return (int) MIN (rows[plane].last - rows[plane].first + 1, LINSEED_MAX_SIDE);
}

guint64
ls_rings_size (LsRing *rings, const LsPlan *plan, int band)
{
  guint last = plan->passes->len - 1;
  g_autofree guint *last_readers = g_new0 (guint, last + 1);
  g_autofree int *shifts = g_new0 (int, last + 1);
  guint64 size = 0;

  rings[0].step = band;
  for (guint i = 1; i <= last; i++)
    {
      const LsPass *pass = plan->passes->pdata[i];

      shifts[i] = shifts[pass->in[0].pass->index] + pass->in[0].down.up - pass->in[0].down.down;
      rings[i].step = MAX (band >> shifts[i], MIN (band, LEAST_STEP));
      for (const LsInput *in = pass->in; in < pass->in + LS_MAX_INPUTS && in->pass != NULL; in++)
        last_readers[in->pass->index] = i;
    }

  for (guint i = 0; i <= last; i++)
    {
      LsLayout *layout = &rings[i].plane.layout;

      layout->rows = i == last ? band : count_rows_in_use (rings, plan, shifts, i, last_readers[i]);
      layout->rows = MIN (layout->rows + (rings[i].spare ? band : 0), rings[i].area.height);
      if (!rings[i].borrowed)
        size += (guint64) layout->rows * layout->stride;
    }
  return size;
}

LsRect
ls_ring_next_rows (const LsRing *ring, int end, gboolean unbroken)
{
  const LsLayout *layout = &ring->plane.layout;
  int rows = end - ring->made;

  /* A few rows over a step are not worth a pass of their own, so the steps are made even. */
  rows = (rows - 1) / ((rows - 1) / ring->step + 1) + 1;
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
