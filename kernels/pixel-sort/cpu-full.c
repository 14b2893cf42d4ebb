/* The full sort: radix.h on each line, with the keys made by vectors. Pixels that fit a word are
 * sorted themselves; larger ones are moved once their indices are. */
#include "common/cpu/shuffles.h"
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
  int length = ls_line_length (work);
  Lines lines = take_lines (scratch, work, length);

  return (Scratch){ lines, ls_take_radix (scratch, length + LS_LANES) };
}

static LsTiling
tiling (const LsWork *work)
{
  LsScratch scratch = { 0 };
  Scratch parts = divide (&scratch, work);

  return ls_sort_tiling (work, parts.lines.lines, parts.lines.length, scratch.used);
}

/* The keyed words have room for all of a pixel but a fourth channel. Returns whether that channel
 * tells pixels apart, as it does unless they are opaque.
 *
 * The last vector overlaps the one before it. Both ways fetch the row that will be needed next. */
LS_INLINE bool
unpack_words (int channels, const uint8_t *from, const uint8_t *to, int count, int32_t *keyed,
              int32_t *words)
{
  LsInts common = ls_ints (-1);

  for (int next = 0; next < count; next += LS_LANES)
    {
      int x = ls_min (next, count - LS_LANES);
      LsInts word = ls_widen (from + x * channels, channels);
      LsPixel pixel;

      ls_prefetch (to, x * channels, LS_LANES * channels);
      LS_UNROLLED (c, 4)
        pixel.c[c] = word >> 8 * c & 255;

      LsWords key = (LsWords) ls_sort_key (pixel, (LsFormat){ LS_U8, channels });

      ls_store (keyed + x, (word & LS_BELOW_KEY) | (LsInts) (key << LS_KEY_SHIFT));
      if (channels == 4)
        ls_store (words + x, word);
      common &= word;
    }
  return channels == 4 && ls_lane_bits (common >> LS_KEY_SHIFT != -1) != 0;
}

LS_INLINE void
pack_words (int channels, uint8_t *to, const uint8_t *ahead, int count, const int32_t *words,
            bool keyed)
{
  int32_t opaque = keyed ? ~LS_BELOW_KEY : 0;

  for (int next = 0; next < count; next += LS_LANES)
    {
      int x = ls_min (next, count - LS_LANES);
      LsInts word = ls_load (words + x);

      ls_prefetch (ahead, x * channels, LS_LANES * channels);
      ls_narrow (to + x * channels, channels, channels < 4 ? word & LS_BELOW_KEY : word | opaque);
    }
}

#define WITH_CHANNELS(function, channels, ...)                                                     \
  ((channels) == 1   ? function (1, __VA_ARGS__)                                                   \
   : (channels) == 2 ? function (2, __VA_ARGS__)                                                   \
   : (channels) == 3 ? function (3, __VA_ARGS__)                                                   \
                     : function (4, __VA_ARGS__))

static void
sort_words (const Line *line, void *data)
{
  LsRadix radix = *(const LsRadix *) data;
  int channels = line->in->layout.format.channels, length = line->window.length;
  LsSpan to = line->target;
  const uint8_t *from = ls_pixel_at (line->in, 0, to.y);
  uint8_t *target = ls_pixel_at (line->out, to.x, to.y);
  bool translucent =
      WITH_CHANNELS (unpack_words, channels, from, target, length, radix.keys, radix.buffer);

  mirror (line, radix.keys, length);
  if (translucent)
    {
      mirror (line, radix.buffer, length);
      ls_sort_by_byte (radix.keys, LS_KEY_SHIFT, radix.buffer, radix.order, length);
    }
  else
    ls_sort_by_byte (radix.keys, LS_KEY_SHIFT, radix.keys, radix.order, length);
  mirror (line, radix.order, length);
  WITH_CHANNELS (pack_words, channels, target, from + line->in->layout.stride, to.count,
                 radix.order + to.x, !translucent);
}

static void
sort_indices (const Line *line, void *data)
{
  LsRadix radix = *(const LsRadix *) data;

  read_keys (line, radix.keys);
  move_line (line,
             ls_order_line (radix, line->window.length, line->in->layout.format, line->settings)
                 + line->window.start);
}

static void
run (const LsWork *work, LsRect tile, void *scratch)
{
  Scratch parts = divide (&(LsScratch){ scratch }, work);
  const LsPixelSort *settings = work->settings;
  bool words = ls_brightness_format (work->out.layout.format).sample == LS_U8 && !settings->holds
               && (settings->down ? tile.height : tile.width) >= LS_LANES;

  sort_lines (work, tile, &parts.lines, words ? sort_words : sort_indices, &parts.radix);
}

const LsRoutine LS_CPU (ls_full_sort) = { tiling, run };
