/* The underpainting: the picture with its grain gone and its edges kept, made on the grid and then
 * brought to full size. */
#pragma once

#include "common/flow/formulas.h"

/* Lengths are in cells. */
typedef struct
{
  LsStencil stencil;
  float pixel_size;
  float size;
  float step; /* of the walk along the flow */
} LsBrush;

/* The Kuwahara disc's radius, in brush sizes, and how far anisotropy stretches it. */
#define LS_KUWAHARA_RADIUS 0.6f
#define LS_KUWAHARA_STRETCH 0.8f
#define LS_SMEAR_STEPS 5

/* A bias that makes truncation round down, for offsets of either sign. */
#define LS_OFFSET_BIAS 256

LS_INLINE LsInts
ls_nearest (LsFloats offset)
{
  return ls_truncate (offset + (LS_OFFSET_BIAS + 0.5f)) - LS_OFFSET_BIAS;
}

/* The paint at three distances along a ray, weighed by exp(-pi r^2) and by the area each stands
 * for. */
LS_INLINE LsMixture
ls_sample_ray (const LsWindow *in, int x, int y, LsFloats ray_x, LsFloats ray_y, LsValues centre)
{
  LsMixture ray = ls_mixture_start (ls_floats (0));

  LS_UNROLLED (i, 3)
    {
      float distance = (float) (i + 1) / 3;
      LsValues paint = ls_window_gather (in, ls_columns (x) + ls_nearest (ray_x * distance),
                                         ls_nearest (ray_y * distance) + y, 4);

      ls_mixture_add (&ray, paint, centre, paint.c[3] * (i == 0 ? 1.0f : i == 1 ? 0.9f : 0.4f));
    }
  return ray;
}

/* The anisotropic Kuwahara filter: an ellipse along the flow is cut into eight overlapping sectors,
 * whose mean colours count by their deviations to the power -8. The ellipse is sampled on 16 rays,
 * each sector taking one whole and half of both its neighbours, so the cost is fixed. */
LS_INLINE LsPixel
ls_brush_flatten (const LsWindow *windows, int x, int y, const LsBrush *brush)
{
  const LsWindow *in = &windows[0], *field = &windows[1];
  const float calmest = 0.015f * 0.015f;
  LsValues centre = ls_window_values (in, x, y);
  LsValues flow = ls_window_values (field, x, y);
  LsFloats stretch = flow.c[LS_FLOW_ANISOTROPY] * LS_KUWAHARA_STRETCH + 1.0f;
  LsFloats along = stretch * (brush->size * LS_KUWAHARA_RADIUS);
  LsFloats across = ls_divide (ls_floats (brush->size * LS_KUWAHARA_RADIUS), stretch);
  LsMixture sectors = ls_mixture_start (ls_floats (0));
  LsMixture before = sectors, middle = sectors;
  float cosine = 0.92387953f, sine = -0.38268343f;

  for (int i = 0; i <= 16; i++)
    {
      LsFloats u = along * cosine, v = across * sine;
      LsMixture ray = ls_sample_ray (in, x, y, u * flow.c[LS_FLOW_X] - v * flow.c[LS_FLOW_Y],
                                     u * flow.c[LS_FLOW_Y] + v * flow.c[LS_FLOW_X], centre);
      float turned = cosine * 0.92387953f - sine * 0.38268343f;

      sine = sine * 0.92387953f + cosine * 0.38268343f;
      cosine = turned;
      if (i % 2 == 1)
        {
          middle = ray;
          continue;
        }
      if (i > 0)
        {
          LsMixture sector = middle;

          LS_UNROLLED (c, 3)
            sector.sums[c] = sector.sums[c] + (before.sums[c] + ray.sums[c]) * 0.5f;
          sector.weight = sector.weight + (before.weight + ray.weight) * 0.5f + centre.c[3] * 0.05f;

          LsValues mean = ls_mixture_mean (sector, centre);
          LsFloats variance = ls_divide (middle.squares + (before.squares + ray.squares) * 0.5f,
                                         ls_at_least (sector.weight, 1e-25f))
                              - ls_paint_distance (mean, centre);
          LsFloats calm =
              ls_divide (ls_floats (calmest), ls_at_most (ls_at_least (variance, calmest), 0.1f));

          calm = calm * calm;
          ls_mixture_add (&sectors, mean, centre, calm * calm * sector.weight);
        }
      before = ray;
    }

  LsValues paint = ls_mixture_mean (sectors, centre);

  return ls_pixel_of (paint.c[0], paint.c[1], paint.c[2], paint.c[3]);
}

/* Line integral convolution (Cabral and Leedom, 1993): the mean along the flow, both ways. Paint
 * that is unlike the cell's own hardly counts, so that lines keep their ends. */
LS_INLINE LsPixel
ls_brush_smear (const LsWindow *windows, int x, int y, const LsBrush *brush)
{
  const LsWindow *in = &windows[0], *field = &windows[1];
  LsValues centre = ls_window_values (in, x, y);
  LsValues start = ls_window_values (field, x, y);
  LsFloats step = (start.c[LS_FLOW_ANISOTROPY] * 0.6f + 0.4f) * brush->step;
  LsMixture line = ls_mixture_start (centre.c[3]);

  for (int way = -1; way <= 1; way += 2)
    {
      LsFloats along_x = start.c[LS_FLOW_X] * (float) way,
               along_y = start.c[LS_FLOW_Y] * (float) way;
      LsFloats offset_x = ls_floats (0), offset_y = ls_floats (0);

      for (int i = 1; i <= LS_SMEAR_STEPS; i++)
        {
          offset_x = offset_x + along_x * step;
          offset_y = offset_y + along_y * step;

          LsInts at_x = ls_columns (x) + ls_nearest (offset_x), at_y = ls_nearest (offset_y) + y;
          LsValues paint = ls_window_gather (in, at_x, at_y, 4);
          LsValues flow = ls_window_gather (field, at_x, at_y, 2);
          LsFloats agreement = flow.c[LS_FLOW_X] * along_x + flow.c[LS_FLOW_Y] * along_y;
          LsFloats sign = ls_select (agreement < 0.0f, ls_floats (-1), ls_floats (1));
          float fading = 1.0f - (float) (i * i) * (0.8f / (LS_SMEAR_STEPS * LS_SMEAR_STEPS));

          ls_mixture_add (&line, paint, centre,
                          ls_paint_likeness (ls_paint_distance (paint, centre), 0.3f) * paint.c[3]
                              * fading);
          along_x = flow.c[LS_FLOW_X] * sign;
          along_y = flow.c[LS_FLOW_Y] * sign;
        }
    }

  LsValues paint = ls_mixture_mean (line, centre);

  return ls_pixel_of (paint.c[0], paint.c[1], paint.c[2], paint.c[3]);
}

/* The quadratic B-spline's weight for the cell before (-1), at (0) or after (1) a position that
 * lies offset from its cell's centre. */
LS_INLINE LsFloats
ls_cell_weight (LsFloats offset, int cell)
{
  LsFloats toward = offset * (float) cell + 0.5f;

  return cell == 0 ? 0.75f - offset * offset : toward * toward * 0.5f;
}

/* Joint bilateral upsampling (Kopf and others, 2007): of the nine cells around a pixel, those whose
 * paint is like the pixel count most. So edges lie where the picture has them, and are as sharp. */
LS_INLINE LsPixel
ls_brush_enlarge (const LsWindow *windows, int x, int y, const LsBrush *brush)
{
  const LsWindow *image = &windows[0], *grid = &windows[1];
  int shift = brush->stencil.shifts[1];
  int within = (1 << shift) - 1;
  float pixel_size = brush->pixel_size;
  LsPixel pixel = ls_window_pixel (image, x, y);
  LsValues own = ls_paint_of (pixel, image->layout.format);
  LsFloats offset_x = (ls_to_floats (ls_columns (x) & within) + 0.5f) * pixel_size - 0.5f;
  LsFloats offset_y = ls_floats (((float) (y & within) + 0.5f) * pixel_size - 0.5f);
  /* The pixel itself wins where no cell is like it: on an edge's soft rim, or a thin dark line. */
  LsMixture cells = ls_mixture_start (own.c[3] * 0.003f);

  LS_UNROLLED (i, 9)
    {
      LsValues paint = ls_window_gather (grid, (ls_columns (x) >> shift) + (i % 3 - 1),
                                         ls_ints ((y >> shift) + i / 3 - 1), 4);

      ls_mixture_add (&cells, paint, own,
                      ls_cell_weight (offset_x, i % 3 - 1) * ls_cell_weight (offset_y, i / 3 - 1)
                          * ls_paint_likeness (ls_paint_distance (paint, own), 0.2f) * paint.c[3]);
    }
  return ls_paint_onto (pixel, ls_mixture_mean (cells, own), image->layout.format);
}
