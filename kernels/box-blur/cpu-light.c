/* Opaque bytes in linear light. Their colours stay interleaved, and are decoded in 16-bit lanes
 * into a ring. The sums are whole. The general routine has the same ones times a power of two,
 * since ls_box_shorten() drops only zeros from them.
 *
 * For a sample: one decoding, one encoding, which is half of the time, and some eight additions. */
#include "box-blur/cpu.h"
#include "common/cpu/shuffles.h"

/* Windows of these radii are added up from sums of three columns. Smaller ones are added up
 * directly, and larger ones are differences of running totals. */
#define MIN_THREES_RADIUS 3
#define MAX_THREES_RADIUS 7

/* Every row has colours alone, and pitch of them. */
typedef struct
{
  const LsWork *work;
  LsRect rect;
  LsSpan columns;
  int radius, pitch;
  uint16_t *ring;
  uint32_t *sums;     /* of each column that a window reaches, beyond the picture too */
  uint32_t *partials; /* sums of three columns, or running totals */
  uint8_t *bytes;
} Tile;

static uint16_t *
slot_of (const Tile *tile, int y)
{
  return tile->ring + (y - tile->rect.y + tile->radius) % (2 * tile->radius + 1) * tile->pitch;
}

/* Returns whether all were opaque. */
static bool
drop_alpha (uint8_t *colors, const uint8_t *pixels, ptrdiff_t ahead, int count)
{
  LsInts common = ls_ints (-1);

  LS_EACH_VECTOR (x, count, LS_LANES)
    {
      LsInts lanes = ls_load (pixels + 4 * x);

      ls_fetch (pixels + 4 * x, ahead, LS_VECTOR_SIZE);
      common &= lanes;
      ls_narrow (colors + 3 * x, 3, lanes & 0xffffff);
    }
  return ls_lane_bits (common >> 24 != -1) == 0;
}

static void
add_alpha (uint8_t *pixels, ptrdiff_t ahead, const uint8_t *colors, int count)
{
  LS_EACH_VECTOR (x, count, LS_LANES)
    {
      ls_fetch (pixels + 4 * x, ahead, LS_VECTOR_SIZE);
      ls_store (pixels + 4 * x, ls_widen (colors + 3 * x, 3) | ~0xffffff);
    }
}

LS_INLINE void
exchange (uint32_t *sums, uint16_t *slot, const uint8_t *samples)
{
  LsShorts values[LS_LINE / LS_SHORT_LANES];

  LS_UNROLLED (k, LS_LINE / LS_SHORT_LANES)
    values[k] = ls_byte_value (ls_widen_bytes_high (samples + k * LS_SHORT_LANES), 1);
  LS_UNROLLED (k, LS_LINE / LS_SHORT_LANES)
    {
      LsInts changes[2];

      ls_widen_shorts (values[k] - ls_load_shorts (slot + k * LS_SHORT_LANES), changes);
      ls_store (slot + k * LS_SHORT_LANES, (LsInts) values[k]);
      LS_UNROLLED (i, 2)
        {
          uint32_t *at = sums + (2 * k + i) * LS_LANES;

          ls_store (at, (LsInts) ((LsWords) ls_load (at) + (LsWords) changes[i]));
        }
    }
}

/* Takes row y into the sums, in place of the one whose slot it gets. Returns whether it is opaque.
 */
LS_NOINLINE bool
take_row (const Tile *tile, int y, uint32_t *sums)
{
  const LsPlane *in = &tile->work->in[0];
  const uint8_t *samples = ls_pixel_at (in, tile->columns.x, y);
  uint16_t *slot = slot_of (tile, y);
  ptrdiff_t count = tile->columns.count * ls_colors (in->layout.format), i = 0;
  ptrdiff_t ahead = ls_ahead (in);
  uint8_t rest[LS_LINE] = { 0 };

  if (ls_has_alpha (in->layout.format))
    {
      if (!drop_alpha (tile->bytes, samples, ahead, tile->columns.count))
        return false;
      samples = tile->bytes;
      ahead = 0;
    }
  for (; i + LS_LINE <= count; i += LS_LINE)
    {
      ls_fetch (samples + i, ahead, LS_LINE);
      exchange (sums + i, slot + i, samples + i);
    }
  exchange (sums + i, slot + i, memcpy (rest, samples + i, count - i));
  return true;
}

LS_INLINE LsWords
add_up (const uint32_t *from, int spacing, int count)
{
  LsWords sum = { 0 };

  LS_UNROLLED (k, count)
    sum += (LsWords) ls_load (from + k * spacing);
  return sum;
}

LS_INLINE int
count_threes (int side)
{
  return side > 2 * MIN_THREES_RADIUS ? side / 3 : 0;
}

/* side is known at compile time, or is 0 for running totals. */
LS_INLINE LsWords
sum_window (Tile tile, ptrdiff_t i, int colors, int side)
{
  int threes = count_threes (side);

  if (side == 0)
    return ls_window_total (tile.partials + i, colors, 2 * tile.radius * colors);
  return add_up (tile.partials + i, 3 * colors, threes)
         + add_up (tile.sums + i + 3 * threes * colors, colors, side - 3 * threes);
}

/* Opaque alpha's mean may be a rounding off, and the general routine divides by it. */
LS_INLINE LsFloats
find_straightener (int radius)
{
  LsValues values = { { ls_floats (1) } };

  values.c[3] =
      ls_floats ((float) (255 * (2 * radius + 1) * (2 * radius + 1)) * ls_box_whole_share (radius));
  return ls_straighten (values, (LsFormat){ LS_U8, 4 }, (LsWorking){ 0 }).c[0];
}

LS_INLINE void
encode_line (uint8_t *out, Tile tile, ptrdiff_t i, int channels, int side, float share,
             LsFloats straightener)
{
  for (ptrdiff_t at = 0; at < LS_LINE; at += LS_VECTOR_SIZE)
    {
      LsInts samples[4];

      LS_UNROLLED (k, 4)
        {
          LsWords sum = sum_window (tile, i + at + k * LS_LANES,
                                    ls_colors ((LsFormat){ LS_U8, channels }), side);
          LsFloats mean = ls_to_floats ((LsInts) sum) * share;

          samples[k] = ls_round (ls_encode_roughly (channels == 4 ? mean * straightener : mean));
        }
      ls_narrow_four (out + at, samples);
    }
}

LS_INLINE void
average (Tile tile, int y, int channels, int side)
{
  const int colors = ls_colors ((LsFormat){ LS_U8, channels });
  uint8_t *pixels = ls_pixel_at (&tile.work->out, tile.rect.x, y);
  uint8_t *out = channels == 4 ? tile.bytes : pixels;
  ptrdiff_t count = tile.rect.width * colors, ahead = ls_ahead (&tile.work->out), i = 0;
  ptrdiff_t reach = 2 * tile.radius * colors;
  float share = ls_box_whole_share (tile.radius) * 0x1p-15f;
  LsFloats straightener = find_straightener (tile.radius);
  uint8_t rest[LS_LINE];

  if (side == 0)
    ls_total_up (tile.partials, tile.sums, count + reach, colors);
  for (ptrdiff_t at = 0; count_threes (side) > 0 && at < count + reach; at += LS_LANES)
    ls_store (tile.partials + at, (LsInts) add_up (tile.sums + at, colors, 3));
  for (; i < count; i += LS_LINE)
    {
      if (channels < 4)
        ls_fetch (out + i, ahead, LS_LINE);
      encode_line (i + LS_LINE <= count ? out + i : rest, tile, i, channels, side, share,
                   straightener);
    }
  memcpy (out + count - count % LS_LINE, rest, count % LS_LINE);
  if (channels == 4)
    add_alpha (pixels, ahead, out, tile.rect.width);
}

LS_INLINE int
blur (Tile tile, int channels)
{
  const int colors = ls_colors ((LsFormat){ LS_U8, channels }), radius = tile.radius;
  int before = tile.columns.x - (tile.rect.x - radius);
  uint32_t *sums = tile.sums + before * colors;

  for (int done = -2 * radius; done < tile.rect.height; done++)
    {
      if (!take_row (&tile, tile.rect.y + done + radius, sums))
        return ls_max (done, 0);
      if (done < 0)
        continue;
      ls_repeat_edges ((uint8_t *) sums, 4 * colors, before, tile.columns.count,
                       tile.rect.width + 2 * radius);
      if (radius > MAX_THREES_RADIUS)
        average (tile, tile.rect.y + done, channels, 0);
      LS_UNROLLED (i, MAX_THREES_RADIUS)
        if (radius == i + 1)
          average (tile, tile.rect.y + done, channels, 2 * i + 3);
    }
  return tile.rect.height;
}

int
ls_box_blur_light (const LsWork *work, LsRect rect, void *memory)
{
  const LsBox *box = work->settings;
  LsFormat format = work->in[0].layout.format;

  if (!ls_is_rough (format, box->working) || format.channels == 2
      || box->radius > LS_MAX_RING_RADIUS || rect.width < LS_LANES)
    return 0;

  LsScratch scratch = { memory };
  int samples = (rect.width + 2 * box->radius) * ls_colors (format);
  Tile tile = { work, rect, ls_box_columns (&work->in[0], rect, box->radius), box->radius,
                ls_pitch (samples + LS_LINE, 2) };

  tile.ring = ls_scratch_take (&scratch, (2 * box->radius + 1) * tile.pitch, 2);
  tile.sums = ls_scratch_take (&scratch, tile.pitch, 4);
  tile.partials = (uint32_t *) ls_scratch_take (&scratch, LS_LANES + tile.pitch, 4) + LS_LANES;
  tile.bytes = ls_scratch_take (&scratch, tile.pitch, 1);
  memset (memory, 0, scratch.used);
  return format.channels == 1   ? blur (tile, 1)
         : format.channels == 3 ? blur (tile, 3)
                                : blur (tile, 4);
}
