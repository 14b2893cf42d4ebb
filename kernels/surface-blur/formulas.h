/* Surface blur: each colour becomes the mean of the square's encoded samples, weighted by alpha and
 * by a triangle around the sample's own level. The first pass turns pixels into ballots: levels and
 * votes. The second finds each sample's shift, the weighted mean of the others' distances from it.
 *
 * A small square is summed tap by tap. A larger one has a histogram, with a bin for each level. A
 * sample between two levels splits its votes between their bins, and its sums are interpolated
 * between those of the two; so a flat area stays flat and a ramp smooth. That blunts the ends of
 * the triangle. Where so many votes lie there that it could show, or where the triangle reaches
 * floats beyond the bins, the square is summed tap by tap after all.
 *
 * Sums over bins or columns are kept in LS_GROUP parts, by the bin's or column's number modulo
 * that. Each part is added up in rising order, rows first, and then the upper half of the parts is
 * added to the lower until one is left. */
#pragma once

#include "common/encoded.h"
#include "common/histogram/votes.h"
#include "common/stencil/window.h"

#define LS_SURFACE_MAX_BINS 512
/* The bins of integers start with empty ones, and end with them too. */
#define LS_SURFACE_INTEGER_BLACK 2

typedef struct
{
  LsStencil stencil;
  int radius;
  int bins;        /* a multiple of LS_GROUP */
  int is_whole;    /* whether every sample lies on a level, which makes the histogram exact */
  float black;     /* levels are counted from bin 0, and this is black's */
  float unit;      /* an opaque pixel's votes */
  float reach;     /* half the triangle's base, in levels */
  float max_doubt; /* the most, in levels, that its blunt ends may cost */
} LsSurface;

typedef struct
{
  LsFloats weights, moments;
} LsSurfaceSums;

/* A ballot has a level for each colour, and then the votes. A NaN is out of every level's reach. */
LS_INLINE LsPixel
ls_surface_ballot (const LsWindow *in, int x, int y, const LsSurface *settings)
{
  LsFormat format = in->layout.format;
  LsPixel pixel = ls_window_pixel (in, x, y);
  LsFloats votes = ls_floats (settings->unit);

  if (ls_has_alpha (format))
    votes = ls_to_floats (ls_round (
        ls_clip (ls_sample_value (ls_alpha_sample (pixel, format), format), ls_full (format))
        * (settings->unit / ls_full (format))));
  LS_EACH_CHANNEL (c, ls_colors (format))
    {
      LsFloats level = ls_encoded_value (pixel.c[c], format) * (255 / ls_encoded_white (format));

      pixel.c[c] = ls_bits (ls_at_most (ls_at_least (level + settings->black, -1e30f), 1e30f));
    }
  pixel.c[1] = format.channels < 3 ? ls_bits (votes) : pixel.c[1];
  pixel.c[3] = ls_bits (votes);
  return pixel;
}

LS_INLINE LsFloats
ls_surface_weight (LsFloats distance, float reach)
{
  return ls_at_least (reach - ls_abs (distance), 0.0f);
}

LS_INLINE void
ls_surface_add_tap (LsSurfaceSums *sums, LsFloats distance, LsFloats votes, float reach)
{
  LsFloats weight = ls_surface_weight (distance, reach) * votes;

  sums->weights = sums->weights + weight;
  sums->moments = sums->moments + weight * distance;
}

/* What a vote in a bin at this distance adds. */
LS_INLINE LsSurfaceSums
ls_surface_terms (LsFloats distance, float reach)
{
  LsFloats weight = ls_surface_weight (distance, reach);
  LsSurfaceSums terms = { weight, weight * distance };

  return terms;
}

LS_INLINE void
ls_surface_add_bin (LsSurfaceSums *sums, LsFloats votes, LsSurfaceSums terms)
{
  sums->weights = sums->weights + votes * terms.weights;
  sums->moments = sums->moments + votes * terms.moments;
}

LS_INLINE LsSurfaceSums
ls_surface_add_sums (LsSurfaceSums a, LsSurfaceSums b)
{
  LsSurfaceSums sums = { a.weights + b.weights, a.moments + b.moments };

  return sums;
}

/* One part, from those for the levels below and above the sample. */
LS_INLINE LsSurfaceSums
ls_surface_mix (LsSurfaceSums lower, LsSurfaceSums upper, LsFloats share)
{
  LsSurfaceSums sums = { lower.weights * (1.0f - share) + upper.weights * share,
                         lower.moments * (1.0f - share) + upper.moments * share };

  return sums;
}

/* A level lies between this bin and the next, which gets this share of its votes. */
typedef struct
{
  LsInts bin;
  LsFloats share;
} LsSurfacePlace;

LS_INLINE LsSurfacePlace
ls_surface_place (LsFloats level, const LsSurface *settings)
{
  LsFloats held = ls_clip (level, (float) (settings->bins - 2));
  LsSurfacePlace place = { ls_truncate (held), held - ls_to_floats (ls_truncate (held)) };

  return place;
}

LS_INLINE LsInts
ls_surface_upper_votes (LsSurfacePlace place, LsFloats votes)
{
  return ls_round (place.share * votes);
}

/* The bins at the two ends of a level's triangle. No bin outside first to last + 2 has weight. */
typedef struct
{
  LsInts first, last;
} LsSurfaceEnds;

LS_INLINE LsSurfaceEnds
ls_surface_ends (LsFloats level, const LsSurface *settings)
{
  LsSurfaceEnds ends = { ls_surface_place (level - settings->reach, settings).bin,
                         ls_surface_place (level + settings->reach, settings).bin };

  return ends;
}

LS_INLINE LsFloats
ls_surface_shift (LsSurfaceSums sums)
{
  return ls_divide (sums.moments, ls_at_least (sums.weights, 1e-30f));
}

/* Whether the histogram's shift cannot be trusted, given the votes in each end's bin and the next.
 * A vote there weighs up to 0.3 too much, and the two ends pull opposite ways. */
LS_INLINE LsInts
ls_surface_is_doubtful (LsSurfaceSums sums, LsFloats level, LsInts at_first, LsInts at_last,
                        const LsSurface *settings)
{
  LsSurfaceEnds ends = ls_surface_ends (level, settings);
  LsFloats shift = ls_surface_shift (sums);
  LsFloats down = ls_select (ends.first > 0, settings->reach + 1.0f + shift, ls_floats (1e20f));
  LsFloats up =
      ls_select (ends.last < settings->bins - 3, settings->reach + 1.0f - shift, ls_floats (1e20f));
  LsFloats doubt =
      ls_max_floats (down * ls_to_floats (at_first), up * ls_to_floats (at_last)) * 0.3f;

  /* The sums say nothing of a level beyond the bins. */
  doubt = ls_select (ls_clip (level, (float) (settings->bins - 2)) == level, doubt,
                     ls_floats (INFINITY));
  return doubt > sums.weights * settings->max_doubt;
}

/* Less than a quarter of a 16-bit step is rounding, and leaves the sample as it is. */
LS_INLINE LsInts
ls_surface_finish (LsInts sample, LsFloats shift, LsFormat format)
{
  LsFloats value = ls_encoded_value (sample, format) + shift * (ls_encoded_white (format) / 255);

  return ls_select_ints (ls_abs (shift) < 0x1p-10f, sample, ls_encoded_sample (value, format));
}

LS_INLINE void
ls_surface_sum_square (LsWindow ballots, int x, int y, int colors, const LsSurface *settings,
                       LsSurfaceSums *sums)
{
  ballots.layout.format.sample = LS_WORKING;
  ballots.layout.format.channels = colors + 1;

  LsValues own = ls_window_values (&ballots, x, y);

  for (int dy = -settings->radius; dy <= settings->radius; dy++)
    for (int dx = -settings->radius; dx <= settings->radius; dx++)
      {
        LsValues tap = ls_window_values (&ballots, x + dx, y + dy);

        LS_UNROLLED (c, colors)
          ls_surface_add_tap (&sums[c], tap.c[c] - own.c[c], tap.c[colors], settings->reach);
      }
}

/* The second pass for a small square, from the ballots and the image. Its sums have one part. */
LS_INLINE LsPixel
ls_surface_small (const LsWindow *in, int x, int y, const LsSurface *settings)
{
  LsFormat format = in[1].layout.format;
  LsSurfaceSums none = { ls_floats (0), ls_floats (0) };
  LsSurfaceSums sums[4] = { none, none, none, none };

  if (ls_colors (format) == 3)
    ls_surface_sum_square (in[0], x, y, 3, settings, sums);
  else
    ls_surface_sum_square (in[0], x, y, 1, settings, sums);

  LsPixel pixel = ls_window_pixel (&in[1], x, y);

  LS_EACH_CHANNEL (c, ls_colors (format))
    pixel.c[c] = ls_surface_finish (pixel.c[c], ls_surface_shift (sums[c]), format);
  return pixel;
}

#ifndef LS_ISA

/* One channel's level, or the votes. For large squares, whole samples are their own ballots. */
LS_INLINE float
ls_surface_read (const LsPlane *ballots, int x, int y, int channel)
{
  LsFormat format = ballots->layout.format;
  LS_GLOBAL const uint8_t *at = ls_pixel_at (ballots, x, y);

  if (format.sample == LS_WORKING)
    return *(LS_GLOBAL const float *) (at + channel * ballots->layout.pitch);
  if (channel < ls_colors (format))
    return (float) (at[channel] + LS_SURFACE_INTEGER_BLACK);
  return ls_has_alpha (format) ? (float) at[channel] : 255.0f;
}

/* One part of the sums over a histogram, whose bins lie spacing apart. */
LS_INLINE LsSurfaceSums
ls_surface_sum_bins (LS_SHARED const int32_t *histogram, int spacing, int part, float level,
                     const LsSurface *settings)
{
  LsSurfacePlace place = ls_surface_place (level, settings);
  LsSurfaceEnds ends = ls_surface_ends ((float) place.bin + place.share, settings);
  LsSurfaceSums lower = { 0, 0 }, upper = { 0, 0 };

  for (int bin = ends.first / LS_GROUP * LS_GROUP + part;
       bin <= ls_min (ends.last + 2, settings->bins - 1); bin += LS_GROUP)
    {
      float votes = (float) histogram[bin * spacing], distance = (float) (bin - place.bin);

      ls_surface_add_bin (&lower, votes, ls_surface_terms (distance, settings->reach));
      ls_surface_add_bin (&upper, votes, ls_surface_terms (distance - 1.0f, settings->reach));
    }
  return ls_surface_mix (lower, upper, place.share);
}

LS_INLINE int
ls_surface_doubts (LS_SHARED const int32_t *histogram, int spacing, LsSurfaceSums sums, float level,
                   const LsSurface *settings)
{
  LsSurfaceEnds ends = ls_surface_ends (level, settings);
  LS_SHARED const int32_t *first = histogram + ends.first * spacing;
  LS_SHARED const int32_t *last = histogram + ends.last * spacing;

  return !settings->is_whole
         && ls_surface_is_doubtful (sums, level, first[0] + first[spacing], last[0] + last[spacing],
                                    settings);
}

/* One part of the sums over a large square. */
LS_INLINE LsSurfaceSums
ls_surface_sum_taps (const LsPlane *ballots, int x, int y, int channel, int part,
                     const LsSurface *settings)
{
  int radius = settings->radius, alpha = ls_colors (ballots->layout.format);
  float own = ls_surface_read (ballots, x, y, channel);
  LsSurfaceSums sums = { 0, 0 };

  for (int v = y - radius; v <= y + radius; v++)
    for (int u = x - radius + part; u <= x + radius; u += LS_GROUP)
      ls_surface_add_tap (&sums, ls_surface_read (ballots, u, v, channel) - own,
                          ls_surface_read (ballots, u, v, alpha), settings->reach);
  return sums;
}

/* Overwrites the parts, which lie spacing apart. */
LS_INLINE LsSurfaceSums
ls_surface_join (LS_SHARED LsSurfaceSums *parts, int spacing)
{
  for (int apart = LS_GROUP / 2; apart > 0; apart /= 2)
    for (int i = 0; i < apart; i++)
      parts[i * spacing] = ls_surface_add_sums (parts[i * spacing], parts[(i + apart) * spacing]);
  return parts[0];
}

#endif

#ifndef LS_GPU
/* In serial.c, for a sample that lies on its level. */
float ls_surface_shift_of_whole (const int32_t *histogram, float level, const LsSurface *settings);
#endif
