/* Down the columns, a tile keeps one row of sums, which a row enters and another leaves. Along a
 * row, a window's sum is the difference of two running totals, which may wrap around. */
#include "common/cpu/rows.h"

#include "box-blur/formulas.h"

/* A small window's rows are kept in a ring. Those of a large one are converted twice, as they enter
 * and as they leave, which costs less than fetching them from beyond the cache. */
#define MAX_RING_RADIUS 32
#define TILE_WIDTH 1024

/* Rows have an array for each channel. */
typedef struct
{
  const LsWork *work;
  LsRect rect;
  int pitch; /* of every array */
  int slots; /* the ring's rows */
  float *ring;
  float *means;   /* a row that leaves is read here too, if the ring does not keep it */
  uint32_t *sums; /* LS_WORDS arrays for each channel */
} Tile;

/* margin is to either side of the rectangle. */
static Tile
lay_out (const LsWork *work, LsRect rect, int margin, int slots, LsScratch *scratch)
{
  size_t channels = work->in[0].layout.format.channels;
  Tile tile = { work, rect, ls_pitch (rect.width + 2 * margin + 2 * LS_LANES, 4), slots };

  tile.ring = ls_scratch_take (scratch, slots * channels * tile.pitch, 4);
  tile.means = ls_scratch_take (scratch, channels * tile.pitch, 4);
  tile.sums = ls_scratch_take (scratch, channels * LS_WORDS * tile.pitch, 4);
  /* Lanes past the end are worked on too, and stale bits there could be slow denormals. */
  if (scratch->memory != NULL)
    memset (scratch->memory, 0, scratch->used);
  return tile;
}

static LsTiling
tiles_of (const LsWork *work, int width, int height, int margin, int slots)
{
  LsScratch scratch = { 0 };

  lay_out (work, (LsRect){ .width = width }, margin, slots, &scratch);
  return (LsTiling){ width, height, scratch.used, ls_max (256, 4 * margin) };
}

static int
count_slots (const LsBox *box)
{
  return box->radius <= MAX_RING_RADIUS ? 2 * box->radius + 2 : 1;
}

static float *
slot_of (const Tile *tile, int y)
{
  const LsLayout *in = &tile->work->in[0].layout;

  return tile->ring
         + ls_clamp (y, 0, in->height - 1) % tile->slots * in->format.channels * tile->pitch;
}

static const float *
read_row (const Tile *tile, int y, int margin, float *values)
{
  ls_read_values (&tile->work->in[0],
                  (LsSpan){ tile->rect.x - margin, y, tile->rect.width + 2 * margin },
                  &((const LsBox *) tile->work->settings)->working, values, tile->pitch);
  return values;
}

static void
write_means (const Tile *tile, int y)
{
  ls_write_values (&tile->work->out, (LsSpan){ tile->rect.x, y, tile->rect.width },
                   &((const LsBox *) tile->work->settings)->working, tile->means, tile->pitch);
}

LS_INLINE LsBox
assume (LsBox box, int limbs, int outliers)
{
  box.limbs = limbs;
  box.outliers = outliers;
  return box;
}

/* Calls a function with its first argument, the settings, known at compile time as far as they
 * decide which words a sum has. */
#define WITH_WORDS(function, box, ...)                                                             \
  ((box).limbs == 1   ? function (assume (box, 1, 0), __VA_ARGS__)                                 \
   : (box).limbs == 2 ? function (assume (box, 2, 0), __VA_ARGS__)                                 \
   : !(box).outliers  ? function (assume (box, LS_FLOAT_LIMBS, 0), __VA_ARGS__)                    \
                      : function (assume (box, LS_FLOAT_LIMBS, 1), __VA_ARGS__))

LS_INLINE void
add_row (LsBox box, Tile tile, int c, const float *row, uint32_t times)
{
  for (ptrdiff_t x = 0; x < tile.rect.width; x += LS_LANES)
    {
      LsSum cut = ls_box_cut (ls_load_floats (row + c * tile.pitch + x), box);

      LS_EACH_WORD (i, box)
        {
          uint32_t *sums = tile.sums + (c * LS_WORDS + i) * tile.pitch + x;

          ls_store (sums, (LsInts) ((LsWords) ls_load (sums) + cut.w[i] * times));
        }
    }
}

static void
add_strip (LsBox box, const Tile *tile, int strip)
{
  for (int c = 0; c < box.working.channels; c++)
    LS_EACH_WORD (i, box)
      {
        const uint32_t *words = ls_strip_word (&tile->work->in[1], tile->rect.x, strip, c, i);
        uint32_t *sums = tile->sums + (c * LS_WORDS + i) * tile->pitch;

        for (int x = 0, count = tile->rect.width; x < count; x++)
          sums[x] += words[x];
      }
}

/* Takes the rows from y up to end into the ring and the sums. */
static void
gather (const Tile *tile, int y, int end)
{
  LsBox box = *(const LsBox *) tile->work->settings;

  while (y < end)
    {
      LsPiece piece = ls_box_piece (y, end, tile->work->in[0].layout.height, box.strips);

      if (piece.is_strip)
        add_strip (box, tile, y >> LS_STRIP_SHIFT);
      else
        {
          const float *row = read_row (tile, y, 0, slot_of (tile, y));

          for (int c = 0; c < box.working.channels; c++)
            WITH_WORDS (add_row, ls_box_for (box, c), *tile, c, row, piece.rows);
        }
      y += piece.rows;
    }
}

static LsTiling
tile_strips (const LsWork *work)
{
  return tiles_of (work, TILE_WIDTH, 16, 0, 1);
}

static void
sum_strips (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBox *box = work->settings;
  Tile tile = lay_out (work, rect, 0, 1, &(LsScratch){ scratch });

  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      gather (&tile, y * LS_STRIP, (y + 1) * LS_STRIP);
      for (int c = 0; c < box->working.channels; c++)
        LS_EACH_WORD (i, *box)
          {
            uint32_t *sums = tile.sums + (c * LS_WORDS + i) * tile.pitch;

            memcpy (ls_strip_word (&work->out, rect.x, y, c, i), sums, rect.width * sizeof *sums);
            memset (sums, 0, rect.width * sizeof *sums);
          }
    }
}

LS_INLINE bool
any_is_huge (LsSum sum, LsBox box)
{
  return box.outliers && ls_lane_bits (ls_box_is_huge (sum.w[LS_OUTLIERS])) != 0;
}

LS_NOINLINE __attribute__ ((cold)) LsFloats
add_up_column (const LsWork *work, LsSpan span, int channel)
{
  const LsBox *box = work->settings;
  LsFloats sum = { 0 }, middle = { 0 };
  float values[4][2 * LS_LANES] = { 0 };

  for (int y = span.y - box->radius; y <= span.y + box->radius; y++)
    {
      ls_read_values (&work->in[0], (LsSpan){ span.x, y, span.count }, &box->working, *values,
                      2 * LS_LANES);
      sum = ls_direct_add (sum, ls_load_floats (values[channel]), *box);
      if (y == span.y)
        middle = ls_load_floats (values[channel]);
    }
  return ls_direct_mean (sum, middle, *box);
}

LS_NOINLINE LsFloats
add_up_row (const float *values, const LsBox *box)
{
  LsFloats sum = { 0 };

  for (int i = 0; i <= 2 * box->radius; i++)
    sum = ls_direct_add (sum, ls_load_floats (values + i), *box);
  return ls_direct_mean (sum, ls_load_floats (values + box->radius), *box);
}

static bool
has_outlier (const float *values, int count)
{
  LsInts outliers = { 0 };

  for (int x = 0; x < count; x += LS_LANES)
    outliers |= ~ls_box_holds (ls_load_floats (values + x));
  return ls_lane_bits (outliers) != 0;
}

/* Moves one channel's sums down to row y. */
LS_INLINE void
slide_down (LsBox box, Tile tile, int c, int y, const float *leaving, const float *entering)
{
  uint32_t *sums = tile.sums + c * LS_WORDS * tile.pitch;

  for (ptrdiff_t x = 0; x < tile.rect.width; x += LS_LANES)
    {
      LsFloats value = ls_load_floats (entering + x);
      LsSum left = ls_box_cut (ls_load_floats (leaving + x), box), sum = ls_box_cut (value, box);

      LS_EACH_WORD (i, box)
        {
          sum.w[i] = sum.w[i] - left.w[i] + (LsWords) ls_load (sums + i * tile.pitch + x);
          ls_store (sums + i * tile.pitch + x, (LsInts) sum.w[i]);
        }

      LsFloats mean = ls_box_mean (sum, value, box);

      if (any_is_huge (sum, box))
        {
          LsSpan span = { tile.rect.x + (int) x, y, ls_min (tile.rect.width - (int) x, LS_LANES) };

          mean = ls_select (ls_box_is_huge (sum.w[LS_OUTLIERS]), add_up_column (tile.work, span, c),
                            mean);
        }
      ls_store (tile.means + c * tile.pitch + x, ls_bits (mean));
    }
}

static LsTiling
tile_down (const LsWork *work)
{
  const LsBox *box = work->settings;

  return tiles_of (work, TILE_WIDTH, ls_max (512, 2 * box->radius), 0, count_slots (box));
}

static void
blur_down (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBox *box = work->settings;
  int radius = box->radius;
  Tile tile = lay_out (work, rect, 0, count_slots (box), &(LsScratch){ scratch });

  gather (&tile, rect.y - radius, rect.y + radius + 1);
  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      const float *entering = read_row (&tile, y + radius, 0, slot_of (&tile, y + radius));
      /* The first window is already in place, so what enters it also leaves. */
      const float *leaving = y == rect.y      ? entering
                             : tile.slots > 1 ? slot_of (&tile, y - radius - 1)
                                              : read_row (&tile, y - radius - 1, 0, tile.means);

      for (int c = 0; c < box->working.channels; c++)
        WITH_WORDS (slide_down, ls_box_for (*box, c), tile, c, y, leaving + c * tile.pitch,
                    entering + c * tile.pitch);
      write_means (&tile, y);
    }
}

/* Lane LS_LANES and those after it are zeros. */
#define EARLIER_IN_FOUR(i, by) ((i) % 4 < (by) ? LS_LANES + (i) + 4 - (by) : (i) - (by))
#define END_OF_FIRST_HALF(i, half) ((i) & (half) ? ((i) & -(half)) - 1 : LS_LANES + (i))

/* A prefix sum, carried on from the vectors that came earlier. carry starts as zeros. */
LS_INLINE LsWords
running_total (LsWords lanes, LsWords *carry)
{
  const LsWords zeros = { 0 }, before = *carry;

  lanes += LS_SHUFFLE (lanes, zeros, EARLIER_IN_FOUR, 1);
  lanes += LS_SHUFFLE (lanes, zeros, EARLIER_IN_FOUR, 2);
  lanes += LS_SHUFFLE (lanes, zeros, END_OF_FIRST_HALF, 4);
  lanes += LS_SHUFFLE (lanes, zeros, END_OF_FIRST_HALF, 8);
  *carry += LS_SHUFFLE (lanes, lanes, LS_SAME, LS_LANES - 1);
  return lanes + before;
}

LS_INLINE void
slide_across (LsBox box, Tile tile, int c)
{
  const float *values = tile.ring + c * tile.pitch;
  uint32_t *totals = tile.sums + LS_LANES; /* after zeros */
  int reach = 2 * box.radius;
  LsSum carry = { 0 };

  box.shift = 0;
  for (ptrdiff_t x = 0; x < tile.rect.width + reach; x += LS_LANES)
    {
      LsSum cut = ls_box_cut (ls_load_floats (values + x), box);

      LS_EACH_WORD (i, box)
        ls_store (totals + i * tile.pitch + x, (LsInts) running_total (cut.w[i], &carry.w[i]));
    }
  for (ptrdiff_t x = 0; x < tile.rect.width; x += LS_LANES)
    {
      LsSum sum = { 0 };

      LS_EACH_WORD (i, box)
        sum.w[i] = (LsWords) ls_load (totals + i * tile.pitch + x + reach)
                   - (LsWords) ls_load (totals + i * tile.pitch + x - 1);

      LsFloats mean = ls_box_mean (sum, ls_load_floats (values + x + reach), box);

      if (any_is_huge (sum, box))
        mean = ls_select (ls_box_is_huge (sum.w[LS_OUTLIERS]),
                          add_up_row (values + x, tile.work->settings), mean);
      ls_store (tile.means + c * tile.pitch + x, ls_bits (mean));
    }
}

static LsTiling
tile_across (const LsWork *work)
{
  const LsBox *box = work->settings;

  return tiles_of (work, ls_clamp (16 * box->radius, TILE_WIDTH, 8192), 64, box->radius, 1);
}

static void
blur_across (const LsWork *work, LsRect rect, void *scratch)
{
  const LsBox *box = work->settings;
  Tile tile = lay_out (work, rect, box->radius, 1, &(LsScratch){ scratch });

  for (int y = rect.y; y < rect.y + rect.height; y++)
    {
      const float *values = read_row (&tile, y, box->radius, tile.ring);

      for (int c = 0; c < box->working.channels; c++)
        {
          LsBox own = ls_box_for (*box, c);

          own.outliers =
              own.outliers && has_outlier (values + c * tile.pitch, rect.width + 2 * box->radius);
          WITH_WORDS (slide_across, own, tile, c);
        }
      write_means (&tile, y);
    }
}

const LsRoutine LS_CPU (ls_box_strips) = { tile_strips, sum_strips };
const LsRoutine LS_CPU (ls_box_down) = { tile_down, blur_down };
const LsRoutine LS_CPU (ls_box_across) = { tile_across, blur_across };
