/* The full sort of one line on the processor: a stable counting sort by each byte of the key, and
 * then by the run between held pixels. Linear in the length. */
#pragma once

#include "pixel-sort/formulas.h"

/* Each has room for a line. */
typedef struct
{
  int32_t *keys, *order, *buffer, *next;
} LsRadix;

LS_INLINE LsRadix
ls_take_radix (LsScratch *scratch, int length)
{
  LsRadix radix;

  radix.keys = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.order = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.buffer = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.next = ls_scratch_take (scratch, length, sizeof (int32_t));
  return radix;
}

/* Stretches of the line that count side by side, so that a flat area does not leave the processor
 * waiting on a single counter. */
#define LS_PARTS 4

/* A word's top byte is its key, and the rest an index into any line, or a pixel. */
#define LS_KEY_SHIFT 24
#define LS_BELOW_KEY ((1 << LS_KEY_SHIFT) - 1)

/* The word for a key of one byte, and its position. */
LS_INLINE int32_t
ls_keyed_index (uint32_t key, ptrdiff_t at)
{
  return (int32_t) (key << LS_KEY_SHIFT | (uint32_t) at);
}

/* Counts one item and, the second time round, puts it in its place. */
LS_INLINE void
ls_deal_item (const int32_t *keys, int shift, const int32_t *items, ptrdiff_t at,
              uint32_t *counters, int32_t *to, int placing)
{
  int32_t item = items != NULL ? items[at] : ls_keyed_index (keys[at] >> 8, at);
  uint32_t place = counters[(uint32_t) keys[at] >> shift & 255]++;

  if (placing)
    to[place] = item;
}

/* With no items, it deals keyed indices of the keys' second bytes. */
LS_INLINE void
ls_sort_by_byte (const int32_t *keys, int shift, const int32_t *items, int32_t *to, int length)
{
  uint32_t counters[LS_PARTS][256] = { 0 };
  ptrdiff_t share = length / LS_PARTS;

  LS_UNROLLED (placing, 2)
    {
      for (uint32_t key = 0, total = 0; placing && key < 256; key++)
        LS_UNROLLED (part, LS_PARTS)
          {
            total += counters[part][key];
            counters[part][key] = total - counters[part][key];
          }
      for (ptrdiff_t i = 0; i < share; i++)
        LS_UNROLLED (part, LS_PARTS)
          ls_deal_item (keys, shift, items, part * share + i, counters[part], to, placing);
      for (ptrdiff_t at = LS_PARTS * share; at < length; at++)
        ls_deal_item (keys, shift, items, at, counters[LS_PARTS - 1], to, placing);
    }
}

/* Returns the position that each pixel of the sorted line comes from. Spoils the keys. */
LS_INLINE const int32_t *
ls_order_line (LsRadix radix, int length, LsFormat format, LsPixelSort settings)
{
  if (ls_brightness_format (format).sample != LS_U8)
    ls_sort_by_byte (radix.keys, 0, NULL, radix.buffer, length);
  else
    for (int i = 0; i < length; i++)
      radix.buffer[i] = ls_keyed_index (radix.keys[i], i);
  ls_sort_by_byte (radix.buffer, LS_KEY_SHIFT, radix.buffer, radix.order, length);
  for (int i = 0; i < length; i++)
    radix.order[i] &= LS_BELOW_KEY;
  if (!settings.holds)
    return radix.order;

  /* Each key becomes the start of its run. A held pixel is a run of its own. */
  for (int i = 0, run = 0; i < length; i++)
    {
      int held = ls_is_held (radix.keys[i], settings);

      radix.keys[i] = ls_max (run, held * i);
      run = radix.keys[i] + held;
      radix.next[i] = i;
    }
  for (int i = 0; i < length; i++)
    radix.buffer[radix.next[radix.keys[radix.order[i]]]++] = radix.order[i];
  return radix.buffer;
}
