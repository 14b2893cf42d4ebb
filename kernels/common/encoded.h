/* For filters that change a sample's encoded value, whatever light it is stored in. */
#pragma once

#include "common/pixel.h"

/* The encoded value of white. */
LS_INLINE float
ls_encoded_white (LsFormat format)
{
  LsWorking encoded = { 0, 0, 0, 0 };

  return ls_white (format, encoded);
}

LS_INLINE LsFloats
ls_encoded_value (LsInts sample, LsFormat format)
{
  LsWorking encoded = { 0, 0, 0, 0 };

  return ls_into_light (ls_sample_value (sample, format), format, encoded);
}

LS_INLINE LsInts
ls_encoded_sample (LsFloats value, LsFormat format)
{
  LsWorking encoded = { 0, 0, 0, 0 };

  /* For integers the curve is known only up to white. */
  if (format.linear && format.sample != LS_FLOAT)
    value = ls_at_most (value, 1.0f);
  return ls_value_sample (ls_out_of_light (value, format, encoded), format);
}
