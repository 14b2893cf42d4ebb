/* Oilify: the pixels of a disc vote for bins of linear luminance, and the result blends every bin's
 * mean colour by its votes to a power. Two passes: the first turns pixels into ballots, and the
 * second slides a histogram of them down each column. Ballots are integers, so sliding is exact.
 *
 * They hold only 0..1. What floats have beyond that, their excess, is blended by the same weights,
 * tap by tap, in the discs that have any. */
#pragma once

#include "common/stencil/window.h"

#define LS_OILIFY_MAX_RADIUS 100

typedef struct
{
  LsStencil stencil;
  int radius, levels, exponent;
  float unit;      /* an opaque pixel's votes: as many as let a full disc fit 31 bits */
  float min_share; /* of the fullest bin's votes; a bin with less is left out */
  int arcs[LS_OILIFY_MAX_RADIUS
           + 1]; /* how far the disc reaches up and down, by column from its centre */
} LsOilify;

/* A ballot is an LsPixel: linear red, green and blue times its votes, then its votes above the
 * eight bits of its bin, with the sign set if it has an excess. A histogram's entry has plain votes
 * there. */

LS_INLINE LsInts
ls_oilify_votes (LsInts last_word)
{
  return last_word >> 8 & 0x7fffff;
}

LS_INLINE LsValues
ls_oilify_linear (LsPixel pixel, LsFormat format)
{
  LsValues values;

  LS_UNROLLED (c, 4)
    {
      LsInts sample = c == 3                ? ls_alpha_sample (pixel, format)
                      : format.channels < 3 ? pixel.c[0]
                                            : pixel.c[c];
      LsFloats value = ls_clip (ls_sample_value (sample, format) * (1.0f / ls_full (format)), 1.0f);

      values.c[c] = c == 3          ? ls_has_alpha (format) ? value : ls_floats (1)
                             : format.linear ? value
                                    : ls_decode (value, 0);
    }
  return values;
}

/* How far a float's linear light lies beyond 0..1. A NaN has none, and sums stay finite. */
LS_INLINE LsFloats
ls_oilify_excess (LsInts sample, LsFormat format)
{
  LsFloats raw = ls_from_bits (sample);
  LsFloats linear =
      ls_at_least (ls_at_most (format.linear ? raw : ls_decode (raw, 1), 1e30f), -1e30f);

  return ls_select (raw < 0.0f, linear, ls_select (raw > 1.0f, linear - 1.0f, ls_floats (0)));
}

/* The same times the pixel's votes, as a share of an opaque one's. */
LS_INLINE LsFloats
ls_oilify_weigh_excess (LsInts sample, LsInts votes, LsFormat format, float unit)
{
  return ls_oilify_excess (sample, format)
         * (ls_to_floats (votes) * ls_divide (ls_floats (1), ls_floats (unit)));
}

LS_INLINE LsPixel
ls_oilify_ballot (const LsWindow *in, int x, int y, const LsOilify *settings)
{
  LsFormat format = in->layout.format;
  LsPixel pixel = ls_window_pixel (in, x, y);
  LsValues values = ls_oilify_linear (pixel, format);
  LsFloats luminance =
      values.c[0] * 0.22248840f + values.c[1] * 0.71690369f + values.c[2] * 0.06060791f;
  /* The nudge keeps a value that lies on a bin's lower edge, such as white, in that bin. */
  LsInts bin = ls_truncate (luminance * ((float) (settings->levels - 1) * 1.0000005f));
  LsInts votes = ls_round (values.c[3] * settings->unit);
  LsPixel ballot;

  LS_UNROLLED (c, 3)
    ballot.c[c] = ls_round (values.c[c] * ls_to_floats (votes));
  ballot.c[3] = votes << 8 | bin;
  LS_EACH_CHANNEL (c, ls_colors (format))
    if (format.sample == LS_FLOAT)
      {
        LsFloats raw = ls_from_bits (pixel.c[c]);

        ballot.c[3] |=
            ls_select_ints (ls_clip (raw, 1.0f) == raw, ls_ints (0), ls_ints (-0x7fffffff - 1));
      }
  return ballot;
}

/* What turns votes into shares of the fullest bin's. */
LS_INLINE LsFloats
ls_oilify_scale (LsInts most_votes)
{
  return ls_divide (ls_floats (1), ls_at_least (ls_to_floats (most_votes), 1.0f));
}

/* Of each vote in a bin that has this many. */
LS_INLINE LsFloats
ls_oilify_weight (LsInts votes, LsFloats scale, int exponent, float min_share)
{
  LsFloats share = ls_to_floats (votes) * scale;
  LsFloats weight = ls_select (share >= min_share, ls_floats (1), ls_floats (0));

  share = ls_at_least (share, min_share);

  LS_UNROLLED (bit, 5)
    {
      if ((exponent - 1) >> bit & 1)
        weight = weight * share;
      if ((exponent - 1) >> bit > 1)
        share = share * share;
    }
  return weight;
}

/* Adds a bin to the blend. Bins go from dark to light; an empty one changes nothing. */
LS_INLINE void
ls_oilify_blend (LsValues *blend, LsPixel entry, LsFloats scale, int exponent, float min_share)
{
  LsFloats weight = ls_oilify_weight (entry.c[3], scale, exponent, min_share);

  LS_UNROLLED (c, 4)
    blend->c[c] = blend->c[c] + ls_to_floats (entry.c[c]) * weight;
}

/* A sample stays as it is where the blend is the same but for the ballots' rounding. That keeps a
 * flat area exact at any depth and alpha. */
LS_INLINE LsPixel
ls_oilify_finish (LsValues blend, LsValues excess, LsPixel pixel, LsFormat format, float unit)
{
  LsWorking light = { 1, 0, 0, 1 };
  LsFloats scale = ls_divide (ls_floats (1), ls_at_least (blend.c[3], 0.5f));
  LsPixel painted = pixel;

  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      blend.c[c] = blend.c[c] * scale;
      if (format.sample == LS_FLOAT)
        blend.c[c] = blend.c[c] + excess.c[c] * (unit * scale);
      painted.c[c] = ls_value_sample (
          ls_out_of_light (blend.c[c] * ls_white (format, light), format, light), format);
    }
  if (format.sample == LS_U8 && !ls_has_alpha (format)) /* too coarse for that rounding to show */
    return painted;

  LsValues own = ls_oilify_linear (pixel, format);
  LsFloats votes = ls_select (own.c[3] > 0.0f, own.c[3] * unit, ls_floats (unit));

  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      LsFloats raw = ls_sample_value (pixel.c[c], format);
      LsFloats change = ls_abs (blend.c[c] - own.c[c]) * votes;

      if (format.sample == LS_FLOAT && ls_any_unlikely (ls_clip (raw, 1.0f) != raw))
        {
          LsFloats whole = own.c[c] + ls_oilify_excess (pixel.c[c], format);
          LsInts is_same = ls_abs (blend.c[c] - whole) < ls_abs (whole) * 0x1p-16f;

          change = ls_select (ls_clip (raw, 1.0f) == raw, change,
                              ls_select (is_same, ls_floats (0), ls_floats (1)));
        }
      change = ls_select (blend.c[3] > 0.0f, change, ls_floats (0));
      pixel.c[c] = ls_select_ints (change < 1.0f, pixel.c[c], painted.c[c]);
    }
  return pixel;
}

#ifndef LS_ISA

/* Blends the excess of a disc: along each row, and then the rows from the top. The histogram's
 * votes lie spacing apart. */
LS_INLINE LsValues
ls_oilify_blend_excess (const LsPlane *ballots, const LsPlane *image, int x, int y,
                        LS_SHARED const int32_t *votes, int spacing, const LsOilify *settings)
{
  LsFormat format = image->layout.format;
  LsValues blend = { { 0, 0, 0, 0 } };
  int most_votes = 0;

  for (int bin = 0; bin < settings->levels; bin++)
    most_votes = ls_max (most_votes, votes[bin * spacing]);
  for (int dy = -settings->radius; dy <= settings->radius; dy++)
    {
      int arc = settings->arcs[ls_max (dy, -dy)];
      LsValues row = { { 0, 0, 0, 0 } };

      for (int u = x - arc; u <= x + arc; u++)
        {
          int word = ls_load_pixel (ballots, u, y + dy).c[3];

          if (word >= 0)
            continue;

          LsPixel pixel = ls_load_pixel (image, u, y + dy);
          float weight =
              ls_oilify_weight (votes[(word & 255) * spacing], ls_oilify_scale (most_votes),
                                settings->exponent, settings->min_share);

          LS_EACH_CHANNEL (c, ls_colors (format))
            row.c[c] += weight
                        * ls_oilify_weigh_excess (pixel.c[c], ls_oilify_votes (word), format,
                                                  settings->unit);
        }
      LS_UNROLLED (c, 3)
        blend.c[c] += row.c[c];
    }
  return blend;
}

#endif

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_oilify_ballot);
LS_DECLARE_ROUTINES (ls_oilify);
#endif
