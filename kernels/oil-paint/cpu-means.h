/* From the winners' sums and votes to a row of the result. */
#pragma once

#include "oil-paint/cpu-tile.h"

LS_INLINE LsFloats
words_to_floats (LsWords words)
{
  return ls_to_floats ((LsInts) (words >> 16)) * 65536.0f + ls_to_floats ((LsInts) (words & 65535));
}

/* Rounded half up, for a mean of 16 bits. The float quotient is within 0.02, and only near a half
 * must the remainder decide, which then fits 32 bits whatever overflows on the way. */
LS_INLINE LsInts
divide_wide (Halves sum, LsWords votes, LsFloats share)
{
  LsFloats quotient =
      (ls_to_floats ((LsInts) sum.high) * 0x1p32f + words_to_floats (sum.low)) * share;
  LsInts mean = ls_truncate (quotient);
  LsFloats fraction = quotient - ls_to_floats (mean);
  LsInts past_half = (LsInts) (sum.low - (LsWords) mean * votes - (votes - votes / 2));

  return mean - ((fraction > 0.75f) | ((fraction > 0.25f) & (past_half >= 0)));
}

LS_INLINE void
divide_integers (LsInts means[3], const uint64_t *totals, ptrdiff_t pitch, LsWords votes,
                 int colors, int bits)
{
  const LsWords none = { 0 };
  Halves first = load_halves (totals);

  if (bits == 21)
    {
      LsWords sums[3] = { first.low & 0x1fffff, (first.low >> 21 | first.high << 11) & 0x1fffff,
                          first.high >> 10 };

      LsFloats count = ls_to_floats ((LsInts) votes);
      LsFloats share = 1.0f / count;

      /* The quarter keeps the quotient further from any whole number than two roundings reach. */
      LS_EACH_CHANNEL (c, colors)
        means[c] = ls_truncate ((ls_to_floats ((LsInts) sums[c]) + (count * 0.5f + 0.25f)) * share);
      return;
    }

  LsFloats share = 1.0f / words_to_floats (votes);

  LS_EACH_CHANNEL (c, colors)
    {
      Halves sum = bits == 64 ? load_halves (totals + c * pitch)
                   : c == 2   ? load_halves (totals + pitch)
                              : (Halves){ c == 0 ? first.low : first.high, none };

      means[c] = divide_wide (sum, votes, share);
    }
}

typedef double Doubles __attribute__ ((vector_size (LS_VECTOR_SIZE)));

/* Rounded once, as a cast would. Each half becomes a double by its bits, which any vector unit can
 * do. */
LS_INLINE Doubles
load_as_doubles (const uint64_t *from)
{
  LsLongs words = (LsLongs) ls_load (from);
  Doubles high = (Doubles) (words >> 32 ^ 0x4530000080000000) - (0x1p84 + 0x1p63 + 0x1p52);

  return high + (Doubles) ((words & UINT32_MAX) | 0x4330000000000000);
}

/* ls_oil_float_mean() for vectors. A modest sum of over 53 bits is rounded once instead of twice.
 */
LS_INLINE void
divide_floats (LsInts means[3], const uint64_t *totals, ptrdiff_t pitch, LsWords votes, int colors,
               bool modest)
{
  typedef float HalfFloats __attribute__ ((vector_size (LS_VECTOR_SIZE / 2)));
  uint64_t counts[LS_LANES];
  HalfFloats halves[3][2];

  store_halves (counts, (Halves){ votes });
  LS_UNROLLED (half, 2)
    {
      ptrdiff_t x = half * LS_LANES / 2;
      Doubles divisor = load_as_doubles (counts + x) * 128.0;

      LS_EACH_CHANNEL (c, colors)
        {
          Doubles sum = modest ? load_as_doubles (totals + c * pitch + x) * 0x1p-31
                               : load_as_doubles (totals + 2 * c * pitch + x)
                                     + load_as_doubles (totals + (2 * c + 1) * pitch + x) * 0x1p-31;

          halves[c][half] = __builtin_convertvector(sum / divisor, HalfFloats);
        }
    }
  memcpy (means, halves, colors * sizeof *means);
}

/* A pixel with no votes keeps the samples that are there. */
LS_INLINE void
find_means (LsFormat format, const Tile *tile)
{
  Widths widths = tile->widths;
  const uint64_t *totals = tile->totals;
  const uint32_t *all_votes = tile->votes;
  int32_t *samples = tile->samples;
  ptrdiff_t pitch = tile->pitch;
  ptrdiff_t width = tile->width;

  for (ptrdiff_t x = 0; x < width; x += LS_LANES)
    {
      LsInts votes = ls_load (all_votes + x);
      LsWords divisor = (LsWords) (votes - (votes == 0));
      LsInts means[3];

      if (format.sample == LS_FLOAT)
        divide_floats (means, totals + x, pitch, divisor, ls_colors (format), widths.modest);
      else
        divide_integers (means, totals + x, pitch, divisor, ls_colors (format), widths.field_bits);
      LS_EACH_CHANNEL (c, ls_colors (format))
        {
          int32_t *at = samples + c * pitch + x;

          if (format.sample == LS_FLOAT && !widths.modest)
            means[c] = ls_oil_keep_huge (ls_load (at), means[c]);
          ls_store (at, ls_has_alpha (format) ? ls_select_ints (votes == 0, ls_load (at), means[c])
                                              : means[c]);
        }
    }
}

/* In an opaque tile the samples still hold the full alpha of the row that was read last. */
static void
write_row (const Tile *tile, const LsWork *work, LsSpan span)
{
  if (tile->widths.weighted || (work->out.layout.format.sample == LS_FLOAT && !tile->widths.modest))
    ls_read_samples (&work->in[0], span, tile->samples, tile->pitch);
  LS_WITH_FORMAT (find_means, voting_format (tile), tile);
  ls_write_samples (&work->out, span, tile->samples, tile->pitch);
}
