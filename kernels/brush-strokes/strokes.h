/* Strokes laid over the underpainting, and the light on their relief.
 *
 * Strokes stand on jittered lattices, one for each layer, so their places come from the seed and
 * the absolute position alone. Wide ones go everywhere, narrower ones only where there is detail
 * (after Hertzmann, 1998). Each takes its bend from the flow and its colours from the
 * underpainting, and leaves alone what is unlike them, so that it stops at edges. Its height is a
 * function of the place within it, so slopes are known without a height map. */
#pragma once

#include "common/flow/formulas.h"

#define LS_STROKE_KINDS 3
#define LS_LAYERS_OF_A_KIND 5
#define LS_STROKE_LAYERS (LS_STROKE_KINDS * LS_LAYERS_OF_A_KIND)
/* Lattices are measured in 1/64 of a pixel. */
#define LS_LATTICE_SHIFT 6
/* How far a stroke's ends may bend aside, as a share of its half length. */
#define LS_MAX_SAG 0.35f

typedef struct
{
  int pitch;
  int reach; /* in pixels from its centre, of the largest stroke */
  float half_width, half_length;
  float min_detail;
  float thickness; /* a fine brush carries less paint, which keeps faces smooth */
} LsStrokeKind;

typedef struct
{
  LsStrokeKind kinds[LS_STROKE_KINDS];
  int grid_shift;
  int seed;
  float bristle, relief, shine;
  float light_x, light_y; /* towards the light, a unit vector in the picture's plane */
} LsStrokes;

typedef struct
{
  int x, y;
  int reach_x, reach_y; /* -1 for a stroke that is left out */
  float along_x, along_y, bend;
  float half_width, half_length;
  float per_width, per_length;
  float thickness, bristles;
  int seed;
  float paints[2][3]; /* what its bristles are loaded with */
} LsStroke;

/* The cells of a layer's lattice whose strokes can touch a rectangle. The lattice starts its kind's
 * reach above and left of the picture. */
LS_INLINE LsRect
ls_stroke_cells (LsRect rect, LsStrokeKind kind)
{
  LsRect cells = { (rect.x << LS_LATTICE_SHIFT) / kind.pitch,
                   (rect.y << LS_LATTICE_SHIFT) / kind.pitch, 0, 0 };

  cells.width =
      ((rect.x + rect.width + 2 * kind.reach) << LS_LATTICE_SHIFT) / kind.pitch - cells.x + 1;
  cells.height =
      ((rect.y + rect.height + 2 * kind.reach) << LS_LATTICE_SHIFT) / kind.pitch - cells.y + 1;
  return cells;
}

/* What a pixel has come to so far. */
typedef struct
{
  LsValues paint;
  LsFloats slope_x, slope_y;
} LsCanvas;

/* Value noise along one axis, in -1..1, with its derivative. */
LS_INLINE LsFloats
ls_bristle_noise (LsFloats place, int seed, LsFloats *slope)
{
  LsInts cell = ls_truncate (place);
  LsFloats t = place - ls_to_floats (cell);
  LsWords first = ((LsWords) cell + (uint32_t) seed) * 0x9e3779b1u;
  LsWords second = first + 0x9e3779b1u;
  LsFloats from = ls_to_floats ((LsInts) ((first ^ first >> 15) * 0x85ebca77u)) * 0x1p-31f;
  LsFloats rise = ls_to_floats ((LsInts) ((second ^ second >> 15) * 0x85ebca77u)) * 0x1p-31f - from;

  *slope = rise * t * (6.0f - t * 6.0f);
  return from + rise * t * t * (3.0f - t * 2.0f);
}

/* A place within a stroke: both run from -1 to 1 across its full extent. */
typedef struct
{
  LsFloats along, across;
} LsStrokePlace;

LS_INLINE LsStrokePlace
ls_stroke_place (const LsStroke *stroke, int x, int y)
{
  LsFloats dx = ls_to_floats (ls_columns (x) - stroke->x);
  float dy = (float) (y - stroke->y);
  LsStrokePlace place;

  place.along = (dx * stroke->along_x + dy * stroke->along_y) * stroke->per_length;
  place.across = (dy * stroke->along_x - dx * stroke->along_y) * stroke->per_width
                 - place.along * place.along * stroke->bend;
  return place;
}

/* Where this is 1 or more, ls_lay_stroke() changes nothing. */
LS_INLINE LsFloats
ls_stroke_outside (LsStrokePlace place)
{
  LsFloats along = ls_abs (place.along), across = ls_abs (place.across);

  return ls_select (along > across, along, across);
}

LS_INLINE void
ls_lay_stroke (LsCanvas *canvas, LsValues under, const LsStroke *stroke, LsStrokePlace place,
               const LsStrokes *settings)
{
  LsFloats u = ls_at_most (ls_at_least (place.along, -1.0f), 1.0f);
  LsFloats v = ls_at_most (ls_at_least (place.across, -1.0f), 1.0f);
  LsFloats wave_slope, tuft_slope, hair_slope;
  LsFloats wave = ls_bristle_noise (u * 3.0f + v * 1.5f + 8.0f, stroke->seed + 128, &wave_slope);
  LsFloats tuft = ls_bristle_noise (v * 2.2f + wave * 0.15f + 4.0f, stroke->seed, &tuft_slope);
  LsFloats hair = ls_bristle_noise ((v + 1.0f) * stroke->bristles + tuft * u * 0.9f + 1.0f,
                                    stroke->seed + 64, &hair_slope);

  /* The brush lands with a round head at -1, and lifts off in separate hairs towards 1. */
  LsFloats fray = (tuft * 0.5f + hair * 0.5f + 1.0f) * (settings->bristle * 0.25f + 0.1f);
  LsFloats u2 = u * u;
  LsFloats side = 1.0f - ls_abs (v) - u2 * u2 * 0.45f - wave * 0.07f - 0.07f;
  LsFloats head =
      (u + 1.0f - fray * 0.15f) * (stroke->half_length * stroke->per_width) - v * v * 0.5f;
  LsFloats tail = (1.0f - u - fray) * 1.5f;
  LsFloats depth = ls_select (side < head, side, head);
  LsFloats cover =
      ls_clip (depth * (stroke->half_width * 0.8f), 1.0f) * ls_clip (tail * 2.5f, 1.0f);

  LsValues loaded = under;
  LsFloats share = ls_clip (tuft * 0.4f + hair * settings->bristle * 0.5f + 0.5f, 1.0f);

  LS_UNROLLED (c, 3)
    loaded.c[c] =
        ls_mix (ls_floats (stroke->paints[0][c]), ls_floats (stroke->paints[1][c]), share);

  /* Shadows show a smaller difference than lights do. */
  LsFloats tolerance = (under.c[0] + under.c[1] * 2.0f + under.c[2]) * 0.014f + 0.06f;
  LsFloats unlike = ls_divide (ls_paint_distance (loaded, under), tolerance * tolerance);

  cover = cover * ls_clip (1.6f - unlike * 1.6f, 1.0f);
  LS_UNROLLED (c, 3)
    canvas->paint.c[c] = ls_mix (canvas->paint.c[c], loaded.c[c], cover);

  /* The paint rises from the outline to a ridge, and sinks a little behind it. */
  LsFloats rim = ls_clip (1.0f - depth * (3.2f + tuft), 1.0f);
  LsFloats lift = rim * (rim * 2.6f - 1.0f) * (0.7f - u * 0.4f + wave * 0.45f);
  LsFloats outward =
      ls_select (side < head, ls_select (v < 0.0f, ls_floats (-1), ls_floats (1)), v);
  LsFloats slope_across =
      (tuft_slope * 0.25f + hair_slope * (0.34f + tuft * 0.25f)) * settings->bristle
      - lift * outward;
  LsFloats slope_along =
      ls_select (side < head, u2 * u * -0.4f, ls_floats (0.8f)) * lift
      - slope_across * u * (stroke->bend * 2.0f * stroke->half_width * stroke->per_length);

  canvas->slope_x = ls_mix (
      canvas->slope_x,
      (slope_along * stroke->along_x - slope_across * stroke->along_y) * stroke->thickness, cover);
  canvas->slope_y = ls_mix (
      canvas->slope_y,
      (slope_along * stroke->along_y + slope_across * stroke->along_x) * stroke->thickness, cover);
}

/* Diffuse light from 45 degrees above the canvas, and a highlight. Both leave level paint at its
 * own colour, and the highlight fades with the paint's brightness, so that shadows do not sparkle.
 */
LS_INLINE LsValues
ls_light_canvas (LsCanvas canvas, const LsStrokes *settings)
{
  const float level_highlight = 0.2817f; /* cos^16 of the 22.5 degrees to the half-way vector */
  LsFloats slope_x = canvas.slope_x * settings->relief, slope_y = canvas.slope_y * settings->relief;
  LsFloats up = ls_divide (ls_floats (1), ls_sqrt (slope_x * slope_x + slope_y * slope_y + 1.0f));
  LsFloats facing = (slope_x * settings->light_x + slope_y * settings->light_y) * -1.0f;
  LsFloats diffuse = ls_at_least ((facing + 1.0f) * up, 0.0f) - 1.0f;
  LsFloats highlight = ls_at_least ((facing * 0.38268343f + 0.92387953f) * up, 0.05f);
  LsFloats brightness =
      ls_at_most ((canvas.paint.c[0] + canvas.paint.c[1] * 2.0f + canvas.paint.c[2]) * 0.25f, 1.0f);

  LS_UNROLLED (i, 4)
    highlight = highlight * highlight;
  highlight = ls_at_least (highlight - level_highlight - 0.0001f, 0.0f);
  highlight = highlight * highlight * brightness * (1.2f - brightness) * (settings->shine * 3.0f);
  LS_UNROLLED (c, 3)
    canvas.paint.c[c] =
        canvas.paint.c[c] + canvas.paint.c[c] * diffuse * (0.42f - brightness * 0.2f) + highlight;
  return canvas.paint;
}

#ifndef LS_ISA

/* Uniform in 0..1, and the state moves on. */
LS_INLINE float
ls_next_random (uint32_t *state)
{
  uint32_t bits = *state += 0x9e3779b9u;

  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return (float) (int) ((bits ^ bits >> 16) >> 8) * 0x1p-24f;
}

LS_INLINE LsValues
ls_flow_at (const LsPlane *field, int x, int y, int shift)
{
  return ls_window_gather (field, x >> shift, y >> shift, 4);
}

/* The sine of the turn that the flow makes from a stroke's centre to a point along it. */
LS_INLINE float
ls_flow_turn (const LsPlane *field, const LsStroke *stroke, float distance, int shift)
{
  LsValues flow = ls_flow_at (field, stroke->x + (int) (stroke->along_x * distance),
                              stroke->y + (int) (stroke->along_y * distance), shift);
  float sine = stroke->along_x * flow.c[LS_FLOW_Y] - stroke->along_y * flow.c[LS_FLOW_X];

  return stroke->along_x * flow.c[LS_FLOW_X] + stroke->along_y * flow.c[LS_FLOW_Y] < 0 ? -sine
                                                                                       : sine;
}

/* The stroke of a lattice's cell. It reads the planes only if it can touch the rectangle. */
LS_INLINE LsStroke
ls_make_stroke (const LsPlane *under, const LsPlane *field, LsRect rect, int layer, int cell_x,
                int cell_y, LsStrokeKind kind, const LsStrokes *settings)
{
  uint32_t state = (uint32_t) settings->seed * 0x2c1b3c6du + (uint32_t) layer * 0x297a2d39u;
  LsStroke stroke = { 0 };

  state = (uint32_t) (ls_next_random (&state) * 0x1p24f) + (uint32_t) cell_x * 0x85ebca77u;
  state = (uint32_t) (ls_next_random (&state) * 0x1p24f) + (uint32_t) cell_y * 0xc2b2ae3du;
  stroke.x = ((cell_x * kind.pitch + (int) (ls_next_random (&state) * (float) (kind.pitch - 1)))
              >> LS_LATTICE_SHIFT)
             - kind.reach;
  stroke.y = ((cell_y * kind.pitch + (int) (ls_next_random (&state) * (float) (kind.pitch - 1)))
              >> LS_LATTICE_SHIFT)
             - kind.reach;
  stroke.reach_x = stroke.reach_y = -1;
  if (stroke.x + kind.reach < rect.x || stroke.x - kind.reach >= rect.x + rect.width
      || stroke.y + kind.reach < rect.y || stroke.y - kind.reach >= rect.y + rect.height)
    return stroke;

  LsValues flow = ls_flow_at (field, stroke.x, stroke.y, settings->grid_shift);
  float detail = flow.c[LS_FLOW_DETAIL];

  if (detail < kind.min_detail * (0.4f + 1.2f * ls_next_random (&state)))
    return stroke;

  /* The hand strays most where no edge holds it. */
  float stray = (ls_next_random (&state) - 0.5f) * (0.6f - 0.45f * flow.c[LS_FLOW_ANISOTROPY]);
  float scale =
      ls_divide (ls_next_random (&state) < 0.5f ? -1.0f : 1.0f, ls_sqrt (1.0f + stray * stray));

  stroke.along_x = (flow.c[LS_FLOW_X] - flow.c[LS_FLOW_Y] * stray) * scale;
  stroke.along_y = (flow.c[LS_FLOW_Y] + flow.c[LS_FLOW_X] * stray) * scale;
  stroke.half_width = kind.half_width * (0.6f + 0.4f * ls_next_random (&state));
  stroke.half_length = kind.half_length * (0.55f + 0.45f * ls_next_random (&state));
  stroke.per_width = ls_divide (1.0f, stroke.half_width);
  stroke.per_length = ls_divide (1.0f, stroke.half_length);

  float turn = ls_flow_turn (field, &stroke, 0.6f * stroke.half_length, settings->grid_shift)
               - ls_flow_turn (field, &stroke, -0.6f * stroke.half_length, settings->grid_shift)
               + (ls_next_random (&state) - 0.5f) * 0.3f;
  float sag = ls_at_most (ls_at_least (turn * 0.42f, -LS_MAX_SAG), LS_MAX_SAG) * stroke.half_length;
  float side = stroke.half_width + ls_abs (sag);

  stroke.bend = sag * stroke.per_width;
  stroke.reach_x =
      (int) (ls_abs (stroke.along_x) * stroke.half_length + ls_abs (stroke.along_y) * side) + 1;
  stroke.reach_y =
      (int) (ls_abs (stroke.along_y) * stroke.half_length + ls_abs (stroke.along_x) * side) + 1;
  stroke.thickness = (0.5f + ls_next_random (&state)) * kind.thickness;
  /* A hair is never narrower than a pixel and a half. */
  stroke.bristles = ls_at_most (stroke.half_width * 0.66f, 7.0f + 7.0f * ls_next_random (&state));
  stroke.seed = (int) (ls_next_random (&state) * 0x1p24f);

  /* One colour from under the stroke and one from beside it, unless that lies across an edge. */
  float aside = (ls_next_random (&state) - 0.5f) * 3.0f * stroke.half_width;
  float ahead = (ls_next_random (&state) - 0.5f) * stroke.half_length;
  LsFormat format = under->layout.format;
  LsValues first = ls_paint_of (ls_load_pixel (under, stroke.x, stroke.y), format);
  LsValues second = ls_paint_of (
      ls_load_pixel (under, stroke.x + (int) (stroke.along_x * ahead - stroke.along_y * aside),
                     stroke.y + (int) (stroke.along_y * ahead + stroke.along_x * aside)),
      format);
  int usable = second.c[3] > 0 && ls_paint_distance (first, second) < 0.1f * 0.1f;

  /* Thick paint is mixed less evenly: a little lighter or darker, warmer or cooler. */
  float lighter = (ls_next_random (&state) - 0.5f) * 0.07f * settings->relief;
  float warmer =
      (ls_next_random (&state) - 0.5f) * (format.channels < 3 ? 0 : 0.05f) * settings->relief;

  LS_UNROLLED (c, 3)
    {
      float tint = lighter + warmer * (float) (1 - c);

      stroke.paints[0][c] = first.c[c] * (1.0f + tint * 1.5f);
      stroke.paints[1][c] = (usable ? second.c[c] : first.c[c]) * (1.0f + tint * 0.5f);
    }
  if (first.c[3] == 0)
    stroke.reach_x = stroke.reach_y = -1;
  return stroke;
}

#endif
