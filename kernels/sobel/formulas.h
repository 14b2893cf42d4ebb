/* Sobel: the length of the 3x3 gradient of each working value, times a gain. The first input is
 * the image or its smoothed values; an image with alpha is also the second. */
#pragma once

#include "common/pixel.h"

enum
{
  LS_SOBEL_BOTH,
  LS_SOBEL_X,
  LS_SOBEL_Y,
};

typedef struct
{
  LsWorking working;
  int direction;
  int invert;
  float gain;
} LsSobel;

/* The eight neighbours, row by row. */
typedef struct
{
  LsFloats north_west, north, north_east, west, east, south_west, south, south_east;
} LsNeighbours;

/* The 16-bit sample for a gradient, rounded exactly where that is whole. A float cannot hold the
 * squares, but its root, cut short, is right or one too low. What is left over tells which, and
 * fits 32 bits whatever overflows on the way. */
LS_INLINE LsInts
ls_sobel_whole_length (LsFloats across, LsFloats down)
{
  LsWords x = (LsWords) ls_truncate (across);
  LsWords y = (LsWords) ls_truncate (down);
  LsInts root = ls_truncate (ls_sqrt (across * across + down * down));
  LsInts left_over = (LsInts) (x * x + y * y - (LsWords) root * (LsWords) root);

  return ls_select_ints (root > 65534, ls_ints (65535), root - ((root - left_over) >> 31));
}

/* The sample for a gradient's length, in working values. Inverting mirrors the encoded result, so
 * that it looks the same at any precision. */
LS_INLINE LsInts
ls_sobel_sample (LsFloats length, LsFormat format, LsSobel settings)
{
  float full = ls_full (format);
  float white = ls_white (format, settings.working);
  int linear = settings.working.linear;

  if (white == full && linear == format.linear && !(linear && settings.invert))
    {
      LsFloats edge = ls_at_most (length * settings.gain, full);

      edge = settings.invert ? full - edge : edge;
      return format.sample == LS_FLOAT ? ls_bits (edge) : ls_round (edge);
    }

  LsFloats edge = ls_at_most (length * settings.gain * (1.0f / white), 1.0f);

  if (linear && (settings.invert || !format.linear))
    {
      edge = ls_encode (edge, 0);
      linear = 0;
    }
  if (settings.invert)
    edge = 1.0f - edge;
  if (!linear && format.linear)
    edge = ls_decode (edge, 0);
  return ls_value_sample (ls_clip (edge, 1.0f) * full, format);
}

LS_INLINE LsFloats
ls_sobel_length (LsFloats across, LsFloats down, int direction)
{
  if (direction != LS_SOBEL_BOTH)
    return ls_abs (direction == LS_SOBEL_X ? across : down);
  return ls_sqrt (across * across + down * down);
}

LS_INLINE LsInts
ls_sobel_of_gradient (LsFloats across, LsFloats down, LsFormat format, LsSobel settings)
{
  if (settings.direction == LS_SOBEL_BOTH && format.sample == LS_U16 && settings.gain == 1.0f
      && !format.linear && !settings.working.linear)
    return ls_sobel_whole_length (across, down) ^ (settings.invert ? 65535 : 0);
  return ls_sobel_sample (ls_sobel_length (across, down, settings.direction), format, settings);
}

typedef struct
{
  LsFloats across, down;
} LsGradient;

/* Like values are subtracted first, which is exact where the picture is nearly flat. */
LS_INLINE LsGradient
ls_sobel_gradient (LsNeighbours n)
{
  LsFloats falling = n.south_east - n.north_west;
  LsFloats rising = n.north_east - n.south_west;
  LsGradient gradient = { (falling + rising) + (n.east - n.west) * 2.0f,
                          (falling - rising) + (n.south - n.north) * 2.0f };

  return gradient;
}

LS_INLINE LsInts
ls_sobel_up_to_white (LsNeighbours n, LsFormat format, LsSobel settings)
{
  LsGradient gradient = ls_sobel_gradient (n);

  return ls_sobel_of_gradient (gradient.across, gradient.down, format, settings);
}

/* Floats go on past white as far as the greatest of the neighbours does. So the edges of a picture
 * within 0..1 stay there too. */
LS_INLINE LsInts
ls_sobel_past_white (LsInts sample, LsNeighbours n, LsFormat format, LsSobel settings)
{
  if (format.sample != LS_FLOAT || settings.invert || settings.working.gray
      || !ls_any_unlikely (ls_from_bits (sample) > 0.999f))
    return sample;

  LsGradient gradient = ls_sobel_gradient (n);
  LsFloats all[8] = { n.north_west, n.north,      n.north_east, n.west,
                      n.east,       n.south_west, n.south,      n.south_east };
  LsFloats edge = ls_floats (0);

  LS_UNROLLED (i, 8)
    edge = ls_max_floats (ls_abs (all[i]), edge);
  edge = ls_min_floats (edge, ls_sobel_length (gradient.across, gradient.down, settings.direction)
                                  * settings.gain);
  /* White itself may be a little over 1, once it has been smoothed. */
  return ls_select_ints (edge > 1.00001f,
                         ls_bits (ls_out_of_light (edge, format, settings.working)), sample);
}

LS_INLINE LsInts
ls_sobel (LsNeighbours n, LsFormat format, LsSobel settings)
{
  return ls_sobel_past_white (ls_sobel_up_to_white (n, format, settings), n, format, settings);
}

#ifndef LS_GPU
#include "common/routine.h"

LS_DECLARE_ROUTINES (ls_sobel);
#endif
