/* Short windows, each summed directly: down the ring, and then along the row. Rows are made in
 * pairs, whose windows share all rows of the ring but two. */
#include "box-blur/cpu-tile.h"

/* Adding up is long work with no pixel in it, so meanwhile pixels that come later are fetched. */
typedef struct
{
  const uint8_t *at;
  ptrdiff_t stride;
} Later;

/* A channel's share of the span's bytes, a few rows down. */
static Later
find_later (const LsPlane *plane, LsSpan span, int channel)
{
  return (Later){ ls_pixel_at (plane, span.x, span.y) + sizeof (float) * channel * span.count,
                  plane->layout.stride };
}

LS_INLINE void
add_tap (LsFloats *sums, int vectors, const float *values, LsBox box)
{
  LS_UNROLLED (k, vectors)
    sums[k] = ls_direct_add (sums[k], ls_load_floats (values + k * LS_LANES), box);
}

/* Makes one or two rows of means. Value i of row r's window at x is taps[r + i][x]. */
LS_INLINE void
add_up (int rows, float *means, int pitch, const float *const *taps, int count, LsBox box,
        Later later)
{
  const int vectors = TOGETHER / rows;

  for (ptrdiff_t x = 0; x < count; x += vectors * LS_LANES)
    {
      LsFloats sums[2][TOGETHER] = { 0 };

      LS_UNROLLED (r, rows)
        ls_fetch (later.at + sizeof (float) * x, (6 + r) * later.stride, vectors * LS_VECTOR_SIZE);
      add_tap (sums[0], vectors, taps[0] + x, box);
      for (int i = 1; i <= 2 * box.radius; i++)
        LS_UNROLLED (r, rows)
          add_tap (sums[r], vectors, taps[i] + x, box);
      if (rows == 2)
        add_tap (sums[1], vectors, taps[2 * box.radius + 1] + x, box);
      LS_UNROLLED (r, rows)
        LS_UNROLLED (k, vectors)
          {
            ptrdiff_t at = x + k * LS_LANES;
            LsFloats middle = ls_load_floats (taps[r + box.radius] + at);

            ls_store (means + r * pitch + at, ls_bits (ls_direct_mean (sums[r][k], middle, box)));
          }
    }
}

/* Always two rows, though the second may be of no use. */
LS_NOINLINE void
add_up_down (Tile tile, int c, int y)
{
  LsBox box = *(const LsBox *) tile.work->settings;
  LsSpan entering = { tile.columns.x, y + box.radius, tile.columns.count };
  const float *taps[2 * LS_MAX_DIRECT_RADIUS + 2] = { 0 };

  for (int i = 0; i <= 2 * box.radius + 1; i++)
    taps[i] = slot_of (&tile, y - box.radius + i) + c * tile.pitch;
  add_up (2, tile.means, tile.pitch, taps, entering.count, box,
          find_later (&tile.work->in[0], entering, c));
}

LS_NOINLINE void
add_up_across (Tile tile, int c, int y)
{
  LsBox box = *(const LsBox *) tile.work->settings;
  LsSpan span = { tile.rect.x, y, tile.rect.width };
  const float *taps[2 * LS_MAX_DIRECT_RADIUS + 1] = { 0 };

  extend_means (tile);
  for (int i = 0; i <= 2 * box.radius; i++)
    taps[i] = tile.means - tile.before + i;
  add_up (1, tile.results + c * tile.pitch, 0, taps, span.count, box,
          find_later (&tile.work->out, span, c));
}

static void
run (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBox *box = work->settings;
  Tile pair[2] = { start_tile (work, rect, box->radius, scratch) };

  pair[1] = pair[0];
  pair[1].means += pair->pitch;
  pair[1].results += box->working.channels * pair->pitch;
  for (int y = rect.y, next = y - box->radius; y < rect.y + rect.height; y += 2)
    {
      int rows = ls_min (2, rect.y + rect.height - y);

      for (; next < y + rows + box->radius; next++)
        read_row (pair, next, slot_of (pair, next));
      for (int c = 0; c < box->working.channels; c++)
        {
          add_up_down (*pair, c, y);
          for (int r = 0; r < rows; r++)
            add_up_across (pair[r], c, y + r);
        }
      for (int r = 0; r < rows; r++)
        write_results (&pair[r], y + r);
    }
}

const LsRoutine LS_CPU (ls_box_direct) = { tile_blur, run };
