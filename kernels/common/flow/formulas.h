/* The flow field: for each cell of the grid, the direction in which the picture changes least.
 * It is the structure tensor of Kyprianidis, Kang and Döllner (2009), blurred twice: narrowly, to
 * follow the forms, and widely, to lend flat areas the direction of the forms around them. */
#pragma once

#include "common/flow/paint.h"

/* What the passes on the grid share. Lengths are in cells. */
typedef struct
{
  LsStencil stencil;
  float color_scale, alpha_scale; /* from the shrunken image's working values */
  float size;
  float calm_x, calm_y; /* the direction where nothing else guides the flow, at twice its angle */
} LsFlow;

/* The channels of the flow field. */
enum
{
  LS_FLOW_X, /* a unit vector, which may point either way along the flow */
  LS_FLOW_Y,
  LS_FLOW_ANISOTROPY, /* 0 where no direction stands out, to 1 */
  LS_FLOW_DETAIL,     /* how much the colour changes over a brush's size */
};

/* From the shrunken image to paint. */
LS_INLINE LsPixel
ls_flow_dip (const LsWindow *in, int x, int y, const LsFlow *flow)
{
  LsFormat format = in->layout.format;
  LsValues values = ls_window_values (in, x, y);
  LsFloats alpha =
      !ls_has_alpha (format)
          ? ls_floats (1)
          : ls_clip ((format.channels == 2 ? values.c[1] : values.c[3]) * flow->alpha_scale, 1.0f);
  LsFloats scale = ls_divide (ls_floats (flow->color_scale), ls_at_least (alpha, 1e-9f));
  LsValues paint;

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_limit_paint ((format.channels < 3 ? values.c[0] : values.c[c]) * scale);
  return ls_pixel_of (paint.c[0], paint.c[1], paint.c[2],
                      ls_select (alpha > 1e-9f, alpha, ls_floats (0)));
}

LS_INLINE LsValues
ls_premultiplied_at (const LsWindow *in, int x, int y)
{
  LsValues paint = ls_window_values (in, x, y);

  LS_UNROLLED (c, 3)
    paint.c[c] = paint.c[c] * paint.c[3];
  return paint;
}

/* Gives G - E, -2F and E + G, divided by the gradient's length: so the first two point along the
 * edge at twice its angle, and a strong edge does not drown a weaker one beside it. */
LS_INLINE LsPixel
ls_flow_tensor (const LsWindow *in, int x, int y, const LsFlow *flow)
{
  LsValues around[9];
  LsFloats e = ls_floats (0), f = ls_floats (0), g = ls_floats (0);

  LS_UNROLLED (i, 9)
    around[i] = ls_premultiplied_at (in, x + i % 3 - 1, y + i / 3 - 1);
  LS_UNROLLED (c, 4)
    {
      LsFloats falling = around[8].c[c] - around[0].c[c];
      LsFloats rising = around[2].c[c] - around[6].c[c];
      LsFloats across = (falling + rising) * 0.182f + (around[5].c[c] - around[3].c[c]) * 0.636f;
      LsFloats down = (falling - rising) * 0.182f + (around[7].c[c] - around[1].c[c]) * 0.636f;

      e = e + across * across;
      f = f + across * down;
      g = g + down * down;
    }

  /* Differences span two cells and three colours. */
  LsFloats scale = ls_divide (ls_floats (flow->size * 0.29f), ls_sqrt (e + g + 1e-12f));

  return ls_pixel_of ((g - e) * scale, f * scale * -2.0f, (e + g) * scale, ls_floats (0));
}

/* Grain in a flat area has a direction too, but a weak and changing one; following it would draw
 * worms. So a tensor counts only as far as it is strong and of one mind. */
LS_INLINE LsFloats
ls_flow_confidence (LsValues tensor, float faint)
{
  LsFloats power = tensor.c[0] * tensor.c[0] + tensor.c[1] * tensor.c[1];

  return ls_divide (power, power + tensor.c[2] * tensor.c[2] * 0.08f + faint * faint);
}

/* Gives a unit vector. */
LS_INLINE void
ls_halve_angle (LsFloats twice_x, LsFloats twice_y, LsFloats *x, LsFloats *y)
{
  LsFloats length = ls_sqrt (twice_x * twice_x + twice_y * twice_y);

  /* By whichever of two forms does not cancel. */
  LsFloats along_x = ls_select (twice_x > 0.0f, length + twice_x, twice_y) + 1e-12f;
  LsFloats along_y = ls_select (twice_x > 0.0f, twice_y, length - twice_x);
  LsFloats scale =
      ls_divide (ls_floats (1), ls_sqrt (along_x * along_x + along_y * along_y + 1e-30f));

  *x = along_x * scale;
  *y = along_y * scale;
}

LS_INLINE LsPixel
ls_flow_direction (const LsWindow *windows, int x, int y, const LsFlow *flow)
{
  const LsWindow *narrow = &windows[0], *wide = &windows[1];
  LsValues near = ls_window_values (narrow, x, y);
  LsValues far = ls_window_values (wide, x, y);
  LsFloats near_confidence = ls_flow_confidence (near, 0.008f);
  LsFloats far_confidence = ls_flow_confidence (far, 0.001f) * 0.4f;
  LsFloats twice_x = near.c[0] * near_confidence + far.c[0] * far_confidence + flow->calm_x;
  LsFloats twice_y = near.c[1] * near_confidence + far.c[1] * far_confidence + flow->calm_y;
  LsFloats along_x, along_y;
  LsFloats strength = ls_sqrt (near.c[0] * near.c[0] + near.c[1] * near.c[1] + 1e-20f);

  ls_halve_angle (twice_x, twice_y, &along_x, &along_y);
  return ls_pixel_of (along_x, along_y, ls_at_most (ls_divide (strength, near.c[2] + 0.004f), 1.0f),
                      near.c[2]);
}
