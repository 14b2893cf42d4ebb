/* Lines, after the flow-based difference of Gaussians of Kang, Lee and Chui (2007). The tone's
 * second derivative across the flow is high in a dark line, and on the dark side of an edge. So
 * each of them gets one line, where a gradient would give a thin line two. */
#pragma once

#include "common/media/study.h"

/* The blurs at which the tone is looked at, in units. */
#define LS_FINE_BLUR 0.5f
#define LS_BROAD_BLUR 1.1f
#define LS_SURROUND_BLUR 9.0f

/* The channels of a plane of lines. */
enum
{
  LS_RIDGE,    /* positive on dark lines and negative on light ones; about 0.03 on the faintest */
  LS_TONE,     /* brightness, set off against its surround */
  LS_CROWDING, /* from 0 to 1 as a line, dark or light, comes to show */
};

/* Gives two grays: one to find the lines in, and the tone. */
LS_INLINE LsPixel
ls_media_gray (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsValues paint = ls_window_values (in, x, y);

  LsFloats luma = ls_luma (paint);

  /* A strong colour stands out from a pale one of its luma, and yet looks lighter. */
  return ls_pixel_of (luma * 0.7f + ls_least (paint) * 0.3f, luma * 0.8f + ls_peak (paint) * 0.2f,
                      ls_floats (0), ls_floats (0));
}

/* The second derivative across the flow, from cell to cell, with a little of that along it for the
 * sake of dots and the ends of lines. */
LS_INLINE LsFloats
ls_curvature (const LsWindow *tone, int x, int y, LsValues flow)
{
  LsFloats around[9];

  LS_UNROLLED (i, 9)
    around[i] = ls_window_values (tone, x + i % 3 - 1, y + i / 3 - 1).c[0];

  LsFloats xx = around[3] + around[5] - around[4] * 2.0f;
  LsFloats yy = around[1] + around[7] - around[4] * 2.0f;
  LsFloats xy = (around[0] + around[8] - around[2] - around[6]) * 0.5f;
  LsFloats u = flow.c[LS_FLOW_X], v = flow.c[LS_FLOW_Y];

  return (xx * v * v + yy * u * u - xy * u * v) * 0.75f + (xx + yy) * 0.25f;
}

/* From the tone at the three blurs, and the flow. */
LS_INLINE LsPixel
ls_media_trace (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsValues flow = ls_cells_under (&in[3], x, y, 1, 2);
  LsFloats anisotropy = ls_enlarged (&in[3], x, y, 1, 3).c[LS_FLOW_ANISOTROPY];
  LsFloats fine = ls_window_values (&in[0], x, y).c[LS_TONE];
  LsFloats broad = ls_window_values (&in[1], x, y).c[LS_TONE];
  LsFloats surround = ls_window_values (&in[2], x, y).c[LS_TONE];
  LsFloats line = (ls_curvature (&in[0], x, y, flow) * (2.4f * LS_FINE_BLUR * LS_FINE_BLUR)
                   + ls_curvature (&in[1], x, y, flow) * (2.0f * LS_BROAD_BLUR * LS_BROAD_BLUR))
                  * (study->sheet.unit * study->sheet.unit);

  /* The eye judges a step by the brightness that it starts from. Clutter counts for less. */
  line =
      ls_divide (line * (ls_ramp (anisotropy, 0.05f, 0.75f) * 0.55f + 0.5f), broad * 0.9f + 0.36f);
  return ls_pixel_of (line, fine + (fine - surround) * 0.5f, ls_floats (0), ls_floats (0));
}

/* To be blurred into the clutter: what smearing took away, from the lines before and after. */
LS_INLINE LsPixel
ls_media_clutter (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsFloats lost =
      ls_window_values (&in[0], x, y).c[LS_RIDGE] - ls_window_values (&in[1], x, y).c[LS_RIDGE];

  return ls_pixel_of (ls_at_most (ls_abs (lost), 0.008f), ls_floats (0), ls_floats (0),
                      ls_floats (0));
}

/* Weakens each line by the clutter around it. So a faint outline on a calm ground is drawn, where
 * pores and grass of the same strength are not. */
LS_INLINE LsPixel
ls_media_weed (const LsWindow *in, int x, int y, const LsStudy *study)
{
  LsFloats clutter = ls_window_values (&in[0], x, y).c[0];
  LsValues lines = ls_window_values (&in[1], x, y);

  lines.c[LS_RIDGE] = ls_divide (lines.c[LS_RIDGE], clutter * 210.0f + 0.55f);
  lines.c[LS_CROWDING] = ls_at_most (ls_abs (lines.c[LS_RIDGE]) * 25.0f, 1.0f);
  return ls_pixel_from (lines);
}
