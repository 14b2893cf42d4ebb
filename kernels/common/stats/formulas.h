/* Statistics as one tally of whole numbers, which no order of adding can change.
 *
 * A sample falls into a slot, within which it is told apart by a whole number, its detail. Each
 * slot counts its samples and sums their details and the squares of those. The histogram, the sum
 * and the deviation all follow from that, for floats too:
 *
 *   sample                    slot                          detail
 *   8 bits                    the sample                    none
 *   16 bits                   its high byte                 its low byte
 *   float from 1/256 up to 1  its bin, which has one        its mantissa
 *                             exponent
 *   other floats              LS_BINS + sign and exponent   its mantissa
 *
 * The first input is the image, and the second a mask if there is one. The output is not a picture
 * but one LsTally, which starts as zeros, and to which every tile adds. */
#pragma once

#include "common/pixel.h"

#define LS_BINS 256
#define LS_MAX_SLOTS (LS_BINS + 512)

/* A slot's sums, in parts to which a sample adds under 2^16. So 32 bits hold those of
 * LS_MAX_IN_PART samples, and 64 bits those of the largest image. */
enum
{
  LS_COUNT,
  LS_DETAILS,
  LS_SQUARES,
  LS_DETAILS_16, /* these three in units of 2^16, 2^16 and 2^32 */
  LS_SQUARES_16,
  LS_SQUARES_32,
  LS_MAX_PARTS,
};

#define LS_MAX_IN_PART 65536

typedef struct
{
  /* For each channel, the highest ls_rank() and the complement of the lowest. */
  uint32_t extremes[4][2];
  uint64_t parts[4 * LS_MAX_PARTS * LS_MAX_SLOTS]; /* see ls_part_index() */
} LsTally;

typedef struct
{
  int masked;
} LsStats;

LS_INLINE int
ls_slots (LsFormat format)
{
  return format.sample == LS_FLOAT ? LS_MAX_SLOTS : LS_BINS;
}

LS_INLINE int
ls_parts (LsFormat format)
{
  return format.sample == LS_U8 ? 1 : format.sample == LS_U16 ? 3 : LS_MAX_PARTS;
}

/* A format uses only the start of the tally. */
LS_INLINE int
ls_part_index (LsFormat format, int channel, int part, int slot)
{
  return (channel * ls_parts (format) + part) * ls_slots (format) + slot;
}

LS_INLINE int
ls_is_selected (int mask)
{
  return mask >= 128;
}

LS_INLINE LsInts
ls_slot (LsInts sample, LsFormat format)
{
  if (format.sample != LS_FLOAT)
    return format.sample == LS_U8 ? sample : sample >> 8;

  LsInts top = (LsInts) ((LsWords) sample >> 23);
  LsInts bin = ls_truncate (ls_clip (ls_from_bits (sample), 1.0f) * (float) LS_BINS);

  return ls_select_ints (((top - 119) & ~7) == 0, bin, top + LS_BINS);
}

LS_INLINE LsInts
ls_detail (LsInts sample, LsFormat format)
{
  if (format.sample != LS_FLOAT)
    return sample & (format.sample == LS_U8 ? 0 : 255);
  return (sample & 0x007fffff)
         | ls_select_ints ((sample & 0x7f800000) == 0, ls_ints (0), ls_ints (0x00800000));
}

/* Unsigned numbers in the order of the samples. */
LS_INLINE LsWords
ls_rank (LsInts sample, LsFormat format)
{
  return (LsWords) (format.sample == LS_FLOAT ? sample ^ (sample >> 31 | (int) 0x80000000)
                                              : sample);
}

/* Takes a sample into a pair of extremes, unless it is a NaN or infinite. */
LS_INLINE void
ls_widen_extremes (LsWords *extremes, LsInts sample, LsFormat format)
{
  LsWords counts = (LsWords) ls_ints (-1);

  if (format.sample == LS_FLOAT)
    counts = (LsWords) (((sample & 0x7fffffff) - 0x7f800000) >> 31);
  extremes[0] = ls_max_words (extremes[0], ls_rank (sample, format) & counts);
  extremes[1] = ls_max_words (extremes[1], ~ls_rank (sample, format) & counts);
}

/* Adds to a slot's parts. */
LS_INLINE void
ls_count_detail (uint32_t *parts, uint32_t detail)
{
  uint64_t square = (uint64_t) detail * detail;

  parts[LS_COUNT]++;
  parts[LS_DETAILS] += detail & 65535;
  parts[LS_DETAILS_16] += detail >> 16;
  parts[LS_SQUARES] += (uint32_t) square & 65535;
  parts[LS_SQUARES_16] += (uint32_t) square >> 16;
  parts[LS_SQUARES_32] += (uint32_t) (square >> 32);
}
