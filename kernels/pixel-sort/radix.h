/* The full sort of one line on the processor: a stable counting sort by each byte of the key, and
 * then by the run between held pixels. Linear in the length. */
#pragma once

#include "pixel-sort/formulas.h"

/* Each has room for a line. */
typedef struct
{
  int32_t *keys, *order, *spare, *next;
} LsRadix;

LS_INLINE LsRadix
ls_take_radix (LsScratch *scratch, int length)
{
  LsRadix radix;

  radix.keys = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.order = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.spare = ls_scratch_take (scratch, length, sizeof (int32_t));
  radix.next = ls_scratch_take (scratch, length, sizeof (int32_t));
  return radix;
}

/* from is the order so far, or NULL for that of the line. The two halves of it have counters of
 * their own, so that a flat stretch does not leave the processor waiting on a single one. */
LS_INLINE void
ls_order_by_byte (const int32_t *keys, int shift, const int32_t *from, int32_t *to, int length)
{
  int next[256][2] = { 0 };
  int half = length / 2;

#define LS_EACH_PIXEL(statement)                                                                   \
  for (int i = 0; i < length - half; i++)                                                          \
    LS_UNROLLED (part, 2)                                                                          \
      if (part == 0 || i < half)                                                                   \
        {                                                                                          \
          int at = i + part * (length - half), pixel = from != NULL ? from[at] : at;               \
          int *counter = &next[keys[pixel] >> shift & 255][part];                                  \
                                                                                                   \
          statement;                                                                               \
        }

  LS_EACH_PIXEL (++*counter)
  for (int i = 0, total = 0; i < 512; i++)
    {
      total += next[i / 2][i % 2];
      next[i / 2][i % 2] = total - next[i / 2][i % 2];
    }
  LS_EACH_PIXEL (to[(*counter)++] = pixel)
#undef LS_EACH_PIXEL
}

/* Returns the position that each pixel of the sorted line comes from. Spoils the keys. */
LS_INLINE const int32_t *
ls_order_line (LsRadix radix, int length, LsFormat format, LsPixelSort settings)
{
  if (ls_brightness_format (format).sample == LS_U8)
    ls_order_by_byte (radix.keys, 0, NULL, radix.order, length);
  else
    {
      ls_order_by_byte (radix.keys, 0, NULL, radix.spare, length);
      ls_order_by_byte (radix.keys, 8, radix.spare, radix.order, length);
    }
  if (!settings.holds)
    return radix.order;

  /* Each key becomes the start of its run. A held pixel is a run of its own. */
  for (int i = 0, run = 0; i < length; i++)
    {
      int held = (radix.keys[i] < settings.least) | (radix.keys[i] > settings.most);

      radix.keys[i] = ls_max (run, held * i);
      run = radix.keys[i] + held;
      radix.next[i] = i;
    }
  for (int i = 0; i < length; i++)
    radix.spare[radix.next[radix.keys[radix.order[i]]]++] = radix.order[i];
  return radix.spare;
}
