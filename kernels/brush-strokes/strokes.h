/* Where the strokes of one layer go, after Hertzmann (1998).
 *
 * Each cell of a lattice may start one stroke, so strokes come from the seed and the place alone.
 * It starts where the canvas differs most from the model, which is the picture as sharp as this
 * brush can paint it. It takes its colour there, lies along the flow, and is as wide and as long as
 * that colour suits the model. No choice is all or nothing, so that a little noise in the picture
 * changes the painting only a little.
 *
 * The first layer has no canvas to look at. It blocks the picture in, over a wash of its model. */
#pragma once

#include "brush-strokes/brush.h"
#include "brush-strokes/sample.h"
#include "common/flow/formulas.h"

/* A layer's inputs. */
enum
{
  LS_MODEL, /* paint */
  LS_FIELD, /* the flow, at twice its angle */
  LS_DETAIL,
  LS_CANVAS,
};

/* The lattice is gone over this often, for one cell in every square of 4 by 4. */
#define LS_SWEEPS 16
/* In the first layer, the lowest sweeps have strokes of twice the size. */
#define LS_BROAD_SWEEPS 4
/* How far a stroke's ends may bend aside, as a share of their distance. */
#define LS_MAX_SAG 0.35f
/* How far a stroke may step off an edge, as a share of its half width. */
#define LS_SIDESTEP 0.6f
/* How far an unsteady hand may put it aside, in the same measure. */
#define LS_WOBBLE 0.3f
/* How far from a place the canvas is looked at, in the same measure. */
#define LS_GLANCE 0.5f
/* Lines are drawn at a detail this much lower than other marks. */
#define LS_LINE_LEAD 0.25f
/* How far a stroke's colour follows the model from its head to its tail. */
#define LS_DRIFT 0.15f
#define LS_SEARCH_SIDE 3
#define LS_STEPS_ALONG 4
#define LS_STEPS_ACROSS 2

/* Lengths are in pixels. */
typedef struct
{
  LsMarks marks;
  float scales[LS_CANVAS]; /* each grid's cells in a pixel */
  int first;
  int channels; /* of the canvases' planes */
  float pitch, per_pitch;
  float half_width, half_length; /* of the largest stroke */
  float edge;                    /* half the width of its soft edge, which comes on top */
  float reach;                   /* how far from its start a stroke goes or looks */
  float density;       /* in the first layer, the share of the narrow strokes that calm areas get */
  float least_detail;  /* the detail at which the layer starts to be used */
  float keenness;      /* for each unit more, 1 over the least difference that gets a stroke */
  float line_keenness; /* the same for lines */
  float masking;       /* how far texture hides a difference */
  float tolerance;     /* the difference from the model at which a stroke stops */
  float least_size;    /* the share of its width that it keeps regardless */
  float accent;        /* how far the colour of a line or a speck is overstated */
  float stray;         /* how far a stroke may turn from the flow */
  float broken_tone, broken_hue; /* and its colour from the model's */
  float streakiness, thickness;
  float width, height, border; /* of the picture, and of what stays bare around it */
  uint32_t seed;
} LsLayer;

/* The cells of one sweep whose strokes can touch a rectangle. They lie 4 apart. */
typedef struct
{
  int x, y, columns, count;
  float size;
} LsSweep;

/* Along an axis on which the picture has this size. The lattice ends a cell beyond it. */
LS_INLINE int
ls_cell_at (float place, float size, const LsLayer *layer)
{
  float cell = (place < size + layer->pitch ? place : size + layer->pitch) * layer->per_pitch;

  return cell < 0 ? -1 : (int) cell;
}

/* Sweeps are counted from the top one, and spread out as in an ordered dither. */
LS_INLINE LsSweep
ls_sweep_over (LsRect rect, int index, const LsLayer *layer)
{
  int rank = LS_SWEEPS - 1 - index, mixed = rank ^ rank >> 1;
  int phase_x = (mixed & 1) * 2 + (mixed >> 2 & 1), phase_y = (rank & 1) * 2 + (rank >> 2 & 1);
  float size = layer->first && rank < LS_BROAD_SWEEPS ? 2.0f : 1.0f;
  float reach = layer->reach * size;
  int left = ls_cell_at ((float) rect.x - reach, layer->width, layer) - (int) size + 1;
  int top = ls_cell_at ((float) rect.y - reach, layer->height, layer) - (int) size + 1;
  int right = ls_cell_at ((float) (rect.x + rect.width) + reach, layer->width, layer);
  int bottom = ls_cell_at ((float) (rect.y + rect.height) + reach, layer->height, layer);
  LsSweep sweep = { left + ((phase_x - left) & 3), top + ((phase_y - top) & 3), 0, 0, size };

  sweep.columns = (right - sweep.x + 4) / 4;
  sweep.count = sweep.columns * ((bottom - sweep.y + 4) / 4);
  return sweep;
}

/* Uniform in -1..1, and the state moves on. */
LS_INLINE LsFloats
ls_next_signed (LsWords *state)
{
  *state = *state * 0x2c9277b5u + 0xac564b05u;
  return ls_lattice_value (*state);
}

/* Uniform between two bounds. */
LS_INLINE LsFloats
ls_next_between (LsWords *state, float least, float most)
{
  return ls_next_signed (state) * ((most - least) * 0.5f) + (most + least) * 0.5f;
}

LS_INLINE LsFloats
ls_within (LsFloats value, float limit)
{
  return ls_at_most (ls_at_least (value, -limit), limit);
}

/* Its fourth channel is 1 wherever there is anything to see. */
LS_INLINE LsValues
ls_model_at (const LsPlane *in, LsFloats x, LsFloats y, const LsLayer *layer)
{
  LsValues paint = ls_grid_at (&in[LS_MODEL], x, y, layer->scales[LS_MODEL], 0);
  LsInts sheer = paint.c[3] < 0.999f;

  paint.c[3] = ls_floats (1);
  if (!ls_any (sheer))
    return paint;

  /* Only there need the cells be weighed by their alpha. */
  LsValues weighed = ls_grid_at (&in[LS_MODEL], x, y, layer->scales[LS_MODEL], 1);
  LsFloats scale = ls_divide (ls_floats (1), ls_at_least (weighed.c[3], 1e-12f));

  LS_UNROLLED (c, 3)
    paint.c[c] = ls_select (sheer, weighed.c[c] * scale, paint.c[c]);
  paint.c[3] = ls_clip (weighed.c[3] * 32.0f, 1.0f);
  return paint;
}

LS_INLINE LsValues
ls_flow_at (const LsPlane *in, LsFloats x, LsFloats y, const LsLayer *layer)
{
  return ls_grid_at (&in[LS_FIELD], x, y, layer->scales[LS_FIELD], 0);
}

LS_INLINE LsValues
ls_canvas_at (const LsPlane *in, LsFloats x, LsFloats y, const LsLayer *layer)
{
  return ls_unpack_canvas (
      ls_plane_gather (&in[LS_CANVAS], ls_truncate (x), ls_truncate (y), layer->channels),
      layer->channels);
}

/* The canvas, about as soft as the model. A single pixel would find fault with every crisp edge. */
LS_INLINE LsValues
ls_canvas_around (const LsPlane *in, LsFloats x, LsFloats y, const LsLayer *layer)
{
  LsValues mean = { { ls_floats (0), ls_floats (0), ls_floats (0), ls_floats (0) } };
  float dx = layer->half_width * LS_GLANCE, dy = dx * 0.4f;

  for (int i = 0; i < 4; i++)
    {
      LsValues canvas = ls_canvas_at (in, x + dx, y + dy, layer);
      float turned = -dy;

      LS_UNROLLED (c, 3)
        mean.c[c] = mean.c[c] + canvas.c[c] * 0.25f;
      dy = dx;
      dx = turned;
    }
  return mean;
}

/* What the first layer lies on. */
LS_INLINE LsValues
ls_wash_at (const LsPlane *in, LsInts x, int y, const LsLayer *layer)
{
  LsValues wash = ls_model_at (in, ls_to_floats (x) + 0.5f, ls_floats ((float) y + 0.5f), layer);

  wash.c[LS_HEIGHT] = ls_floats (0);
  return wash;
}

/* The square of how different from the model a paint looks. The eye weighs tone above hue, and a
 * step in the darks above the same step in the lights. */
LS_INLINE LsFloats
ls_difference (LsValues model, LsValues paint)
{
  LsFloats red = model.c[0] - paint.c[0], green = model.c[1] - paint.c[1],
           blue = model.c[2] - paint.c[2];
  LsFloats tone = red * 0.33f + green * 0.55f + blue * 0.12f;
  LsFloats level = (ls_abs (ls_tone (model)) + ls_abs (ls_tone (paint))) * 0.52f + 0.28f;
  LsFloats square =
      tone * tone + (red - green) * (red - green) * 0.2f + (blue - tone) * (blue - tone) * 0.1f;

  return ls_at_most (ls_divide (square, level * level), 4.0f) * model.c[3];
}

/* How far within the border a place lies, in cells. */
LS_INLINE LsFloats
ls_inland (LsFloats x, LsFloats y, LsFloats border, const LsLayer *layer)
{
  if (layer->border <= 0)
    return ls_floats (100);
  return (ls_min_floats (ls_min_floats (x, layer->width - x), ls_min_floats (y, layer->height - y))
          - border)
         * layer->per_pitch;
}

/* A stroke of which only the start is known. Most get no further. */
typedef struct
{
  LsFloats x, y, size;
  LsFloats detail, skin;
  LsFloats keenness, line_keenness; /* squared, as differences are */
  LsFloats opacity;
  LsWords state;
} LsStart;

/* Moves the start, from a random place in its cell, to about where the canvas is most wrong.
 * Returns how wrong. */
LS_INLINE LsFloats
ls_seek_start (const LsPlane *in, LsStart *start, LsFloats left, LsFloats top, const LsLayer *layer)
{
  LsFloats sum_x = ls_floats (0), sum_y = sum_x, worst = sum_x, total = sum_x;
  float spacing = layer->pitch * (1.0f / LS_SEARCH_SIDE);
  LsValues above[LS_SEARCH_SIDE];

  for (int row = -1; row < LS_SEARCH_SIDE; row++)
    {
      LsFloats y = top + (start->y - top) * (1.0f / LS_SEARCH_SIDE) + (float) row * spacing;
      LsFloats x = left + (start->x - left) * (1.0f / LS_SEARCH_SIDE);
      /* The canvas is taken at the corners of each place's square, which its neighbours share. */
      LsValues corner = ls_canvas_at (in, x - spacing * 0.5f, y + spacing * 0.5f, layer);

      LS_UNROLLED (column, LS_SEARCH_SIDE)
        {
          LsValues below = corner, canvas = corner;

          corner = ls_canvas_at (in, x + spacing * 0.5f, y + spacing * 0.5f, layer);
          LS_UNROLLED (c, 3)
            below.c[c] = (below.c[c] + corner.c[c]) * 0.25f;
          if (row >= 0)
            {
              LS_UNROLLED (c, 3)
                canvas.c[c] = above[column].c[c] + below.c[c];

              LsFloats difference = ls_difference (ls_model_at (in, x, y, layer), canvas);
              /* Without favourites, two places that are as wrong would send the stroke between
               * them. */
              LsFloats weight = difference * ls_next_between (&start->state, 0.3f, 1) + 1e-7f;

              weight = weight * weight;
              sum_x = sum_x + (x - left) * weight;
              sum_y = sum_y + (y - top) * weight;
              total = total + weight;
              worst = ls_max_floats (worst, difference);
            }
          above[column] = below;
          x = x + spacing;
        }
    }
  total = ls_divide (ls_floats (1), total);
  start->x = left + sum_x * total;
  start->y = top + sum_y * total;
  return worst;
}

/* For a cell of a sweep. The opacity is 0 if its stroke cannot touch the rectangle. */
LS_INLINE LsStart
ls_start_stroke (const LsPlane *in, LsRect rect, LsInts cell_x, LsInts cell_y, LsFloats size,
                 const LsLayer *layer)
{
  LsFloats left = ls_to_floats (cell_x) * layer->pitch, top = ls_to_floats (cell_y) * layer->pitch;
  LsStart start;

  start.state = ls_scramble (ls_lattice_word (cell_x, cell_y, layer->seed));
  start.size = size;
  start.x = left + ls_next_between (&start.state, 0, layer->pitch) * size;
  start.y = top + ls_next_between (&start.state, 0, layer->pitch) * size;

  LsValues finish = ls_grid_at (&in[LS_DETAIL], start.x, start.y, layer->scales[LS_DETAIL], 0);

  start.detail = finish.c[0];
  start.skin = finish.c[1];

  LsFloats keenness = ls_at_least (start.detail - layer->least_detail, 0.0f) * layer->keenness
                      * ls_next_between (&start.state, 0.75f, 1.25f);

  LsFloats line_keenness =
      ls_clip (start.detail - layer->least_detail + LS_LINE_LEAD, 0.6f) * layer->line_keenness;

  start.keenness = keenness * keenness;
  start.line_keenness = line_keenness * line_keenness;
  start.opacity = ls_floats (layer->first ? 1.0f : 0.0f);
  if (!layer->first && ls_any (keenness + line_keenness > 0.0f))
    start.opacity = ls_clip (ls_seek_start (in, &start, left, top, layer)
                                     * (start.keenness + start.line_keenness) * 3.5f
                                 - 1.0f,
                             1.0f);

  LsFloats outside_x =
      ls_max_floats ((float) rect.x - start.x, start.x - (float) (rect.x + rect.width));
  LsFloats outside_y =
      ls_max_floats ((float) rect.y - start.y, start.y - (float) (rect.y + rect.height));

  start.opacity = ls_select (ls_max_floats (outside_x, outside_y) < size * layer->reach,
                             start.opacity, ls_floats (0));
  return start;
}

/* A stroke while it is fitted to the model. */
typedef struct
{
  LsValues paint;
  LsFloats half_width, half_length; /* the most that it may have */
  LsFloats strictness;              /* 1 over the difference at which it stops */
  LsFloats border;
  LsFloats care; /* under 1 where the work is finished, and over 1 where it is loose */
  LsWords state;
} LsDraft;

/* Turns the stroke along the flow. Returns how free the hand is, which is least along an edge. */
LS_INLINE LsFloats
ls_aim_stroke (LsStroke *stroke, LsDraft *draft, LsValues flow, const LsLayer *layer)
{
  LsFloats freedom =
      (1.03f - flow.c[LS_FLOW_ANISOTROPY] * ls_clip (flow.c[LS_FLOW_DETAIL] * 14.0f, 1.0f))
      * layer->stray;
  LsFloats stray = ls_next_signed (&draft->state) * freedom;
  LsFloats cosine = 1.0f - stray * stray, sine = stray * 2.0f;
  LsFloats lead_x = ls_next_signed (&draft->state), lead_y = ls_next_signed (&draft->state);

  ls_halve_angle (flow.c[LS_FLOW_X] * cosine - flow.c[LS_FLOW_Y] * sine,
                  flow.c[LS_FLOW_Y] * cosine + flow.c[LS_FLOW_X] * sine, &stroke->along_x,
                  &stroke->along_y);

  /* At some angle, the head must jump to the other end. Each stroke has its own. */
  LsFloats way = ls_select (stroke->along_x * lead_x < stroke->along_y * lead_y, ls_floats (-1),
                            ls_floats (1));

  stroke->along_x = stroke->along_x * way;
  stroke->along_y = stroke->along_y * way;
  return freedom;
}

/* A stroke that starts on an edge would draw a seam of the two colours mixed, so it steps to one
 * side. Takes the paint from there, and returns the difference across the edge. */
LS_INLINE LsFloats
ls_step_off_edge (const LsPlane *in, LsStroke *stroke, LsDraft *draft, LsFloats size,
                  const LsLayer *layer)
{
  LsFloats step_x = stroke->along_y * size * (layer->half_width * -LS_SIDESTEP);
  LsFloats step_y = stroke->along_x * size * (layer->half_width * LS_SIDESTEP);
  LsValues here = ls_model_at (in, stroke->x, stroke->y, layer);
  LsValues before = ls_model_at (in, stroke->x - step_x, stroke->y - step_y, layer);
  LsValues after = ls_model_at (in, stroke->x + step_x, stroke->y + step_y, layer);
  LsFloats to_before = ls_difference (before, here), to_after = ls_difference (after, here);
  LsFloats contrast = ls_difference (before, after) * after.c[3];
  LsFloats slope =
      ls_clip (ls_divide (contrast - to_before - to_after, contrast * 0.5f + 0.006f), 1.0f);
  LsFloats nearer = ls_divide (to_before - to_after, to_before + to_after + 0.003f);
  LsFloats steps = ls_within (nearer * 0.7f + ls_next_signed (&draft->state) * 1.5f, 1.0f) * slope;

  stroke->x = stroke->x + step_x * steps;
  stroke->y = stroke->y + step_y * steps;
  draft->paint = ls_model_at (in, stroke->x, stroke->y, layer);
  return contrast;
}

/* What a walk from the stroke's start finds. */
typedef struct
{
  LsFloats extent;   /* the share of the way that the stroke's paint suits */
  LsFloats gain;     /* how much nearer the model it brings the canvas at the first step */
  LsFloats drift[3]; /* how the model differs from it on the way */
} LsWalk;

/* The way leads by along and across, and bends by sag, all in the stroke's frame. */
LS_INLINE LsWalk
ls_walk (const LsPlane *in, const LsStroke *stroke, const LsDraft *draft, LsFloats along,
         LsFloats across, LsFloats sag, int steps, const LsLayer *layer)
{
  LsWalk walk = { ls_floats (0), ls_floats (0), { ls_floats (0), ls_floats (0), ls_floats (0) } };
  LsFloats going = ls_floats (1);
  float step = steps == LS_STEPS_ALONG ? 1.0f / LS_STEPS_ALONG : 1.0f / LS_STEPS_ACROSS;

  for (int i = 1; i <= steps; i++)
    {
      float t = ((float) i - 0.2f) * step;
      LsFloats u = along * t, v = stroke->aside + (across + sag * t) * t;
      LsFloats x = stroke->x + stroke->along_x * u - stroke->along_y * v;
      LsFloats y = stroke->y + stroke->along_y * u + stroke->along_x * v;
      LsValues model = ls_model_at (in, x, y, layer);
      LsFloats difference = ls_difference (model, draft->paint);
      /* Darks give way to lights, or they would bury the glints of their own layer. */
      LsFloats strictness =
          draft->strictness
          * (ls_clip ((ls_tone (model) - ls_tone (draft->paint)) * 5.0f - 0.5f, 1.0f) * 0.8f
             + 0.48f);

      going = ls_min_floats (going,
                             ls_clip (ls_min_floats (1.04f - difference * strictness,
                                                     ls_inland (x, y, draft->border, layer) + 0.5f),
                                      1.0f));
      if (i == 1 && !layer->first)
        walk.gain =
            (ls_difference (model, ls_canvas_around (in, x, y, layer)) - difference) * going;
      walk.extent = walk.extent + going * step;
      LS_UNROLLED (c, 3)
        walk.drift[c] =
            walk.drift[c] + (model.c[c] - draft->paint.c[c]) * (going * step * model.c[3]);
    }
  return walk;
}

/* Sets the stroke's width from the room on its two sides. Returns their sum, with the extent of
 * the wider one. */
LS_INLINE LsWalk
ls_fit_width (const LsPlane *in, LsStroke *stroke, const LsDraft *draft, const LsLayer *layer)
{
  LsFloats none = ls_floats (0);

  stroke->aside = none;

  LsWalk left = ls_walk (in, stroke, draft, none, -draft->half_width, none, LS_STEPS_ACROSS, layer);
  LsWalk right = ls_walk (in, stroke, draft, none, draft->half_width, none, LS_STEPS_ACROSS, layer);
  LsFloats room = draft->half_width * (0.5f - layer->least_size * 0.5f);

  stroke->aside = (right.extent - left.extent) * room;
  /* A ragged outline lies further in. */
  stroke->half_width = ((right.extent + left.extent) * room + draft->half_width * layer->least_size)
                           * (1.0f + layer->marks.brush.ragged * 0.5f)
                       + layer->edge;
  stroke->per_width = ls_divide (ls_floats (1), stroke->half_width);
  left.gain = left.gain + right.gain;
  left.extent = ls_max_floats (left.extent, right.extent);
  return left;
}

/* How far one half of the stroke bends aside to follow the flow, as a share of its length. */
LS_INLINE LsFloats
ls_follow_flow (const LsPlane *in, const LsStroke *stroke, const LsDraft *draft, LsValues flow,
                LsFloats curl, float way, const LsLayer *layer)
{
  LsFloats far = draft->half_length * (0.45f * way);
  LsValues there =
      ls_flow_at (in, stroke->x + stroke->along_x * far, stroke->y + stroke->along_y * far, layer);
  LsFloats turn = flow.c[LS_FLOW_X] * there.c[LS_FLOW_Y] - flow.c[LS_FLOW_Y] * there.c[LS_FLOW_X];

  return ls_within (turn * (0.5f * way) + curl, LS_MAX_SAG) * layer->marks.brush.bend;
}

/* Sets the stroke's bends, length and colours. Returns the mean of the walks to its two ends. */
LS_INLINE LsWalk
ls_fit_length (const LsPlane *in, LsStroke *stroke, const LsDraft *draft, LsValues flow,
               LsFloats curl, const LsLayer *layer)
{
  LsFloats none = ls_floats (0), most = draft->half_length,
           per_most = ls_divide (ls_floats (1), most);
  LsFloats sag_back = ls_follow_flow (in, stroke, draft, flow, curl, -1, layer);
  LsFloats sag_ahead = ls_follow_flow (in, stroke, draft, flow, curl, 1, layer);
  LsWalk back = ls_walk (in, stroke, draft, -most, none, sag_back * most, LS_STEPS_ALONG, layer);
  LsWalk ahead = ls_walk (in, stroke, draft, most, none, sag_ahead * most, LS_STEPS_ALONG, layer);
  LsFloats least = ls_min_floats (draft->half_width * (layer->least_size + 0.35f), most);
  LsFloats room = (most - least) * 0.5f;

  stroke->bend_back = sag_back * per_most;
  stroke->bend_ahead = sag_ahead * per_most;
  stroke->middle = (ahead.extent - back.extent) * room;
  stroke->half_length = (ahead.extent + back.extent) * room + least + layer->edge;
  stroke->per_length = ls_divide (ls_floats (1), stroke->half_length);
  LS_UNROLLED (c, 3)
    {
      stroke->paint[c] = draft->paint.c[c] + back.drift[c] * LS_DRIFT;
      stroke->drift[c] = (ahead.drift[c] - back.drift[c]) * LS_DRIFT;
    }
  back.gain = (back.gain + ahead.gain) * 0.5f;
  back.extent = (back.extent + ahead.extent) * 0.5f;
  return back;
}

/* Paint is never mixed quite the same twice: lighter or darker, warmer or cooler, greener or
 * pinker. */
LS_INLINE void
ls_break_color (LsFloats *paint, LsFloats amount, LsWords *state, const LsLayer *layer)
{
  LsFloats light = ls_next_signed (state) * amount * layer->broken_tone;
  LsFloats warm = ls_next_signed (state) * amount * layer->broken_hue;
  LsFloats green = ls_next_signed (state) * amount * (layer->broken_hue * 0.35f);

  paint[0] = paint[0] + (light + warm * 0.8f - green);
  paint[1] = paint[1] + (light + green * 0.7f - warm * 0.15f);
  paint[2] = paint[2] + (light - warm * 1.2f - green);
}

/* Gives the stroke what chance decides: how it is loaded, and how it is held. */
LS_INLINE void
ls_load_brush (LsStroke *stroke, LsDraft *draft, LsFloats skin, const LsLayer *layer)
{
  const LsBrush *brush = &layer->marks.brush;
  LsFloats tone = ls_clip (ls_tone (draft->paint), 1.0f);
  LsFloats room = (tone + 0.24f) * (1.3f - tone) * draft->care * 1.65f;
  LsFloats amount = ls_next_between (&draft->state, 0, 1);

  ls_break_color (stroke->paint, room, &draft->state, layer);
  ls_break_color (stroke->drift, room, &draft->state, layer);
  stroke->streakiness = room * ls_at_most (tone * 4.0f + 0.2f, 1.0f) * layer->streakiness;
  /* Lights are painted thickly, and darks thinly. So is skin, where ridges would be wrinkles. */
  stroke->thickness = (amount * amount * 1.3f + 0.3f) * (tone * 0.6f + 0.6f)
                      * ls_min_floats (draft->care, 1.0f - skin * 0.55f) * layer->thickness;
  stroke->load = (amount * 0.4f + 0.8f) * brush->load;
  stroke->skew = ls_next_signed (&draft->state) * brush->skew
                 * ls_clip (stroke->half_length * stroke->per_width * 0.5f - 0.4f, 1.0f);
  stroke->aside = stroke->aside
                  + ls_next_signed (&draft->state) * ls_clip (draft->care - 0.4f, 1.0f)
                        * draft->half_width * LS_WOBBLE;
  stroke->tilt = ls_next_signed (&draft->state) * brush->tilt;
  stroke->softness = ls_next_signed (&draft->state) * brush->softness;
  stroke->seed = ls_scramble (draft->state);
}

/* The model's softness dulls lines and specks. This gives some back, but goes beyond black or white
 * only as far as the model does. */
LS_INLINE void
ls_accent_stroke (LsStroke *stroke, LsValues under, LsFloats accent)
{
  LS_UNROLLED (c, 3)
    {
      LsFloats paint = stroke->paint[c];

      stroke->paint[c] = ls_min_floats (
          ls_max_floats (paint + (paint - under.c[c]) * accent, ls_at_most (paint, 0.0f)),
          ls_at_least (paint, 1.0f));
    }
}

/* What a fitted stroke would change. */
typedef struct
{
  LsFloats gain;
  LsFloats thin, extent; /* how closely the model hems it in, and how far it runs */
  LsFloats glint;        /* how far it is a thin light on a dark */
  LsFloats tone_beneath;
} LsFinding;

/* About 1 where the eye would begin to miss the stroke. It misses a glint or a long mark sooner
 * than a dark speck, and a lone line or a spill at a lower contrast than either. Texture hides them
 * all. */
LS_INLINE LsFloats
ls_notice (LsFinding finding, LsStart start, LsValues flow, const LsLayer *layer)
{
  /* Where little stands out, glints are only the sheen of a texture. */
  LsFloats glint = finding.glint * (ls_clip (start.detail - 0.7f, 0.3f) * 30.0f + 1.0f);
  LsFloats as_mark = finding.gain * start.keenness * (glint + finding.extent * 0.9f + 0.45f);
  LsFloats activity = ls_at_most (
      ls_divide (flow.c[LS_FLOW_DETAIL], ls_abs (finding.tone_beneath) * 1.3f + 0.25f), 4.0f);
  LsFloats line = ls_at_most (finding.thin * 2.0f, 1.0f) * finding.extent * finding.extent
                  * flow.c[LS_FLOW_ANISOTROPY];
  LsFloats as_line = ls_at_least (finding.gain - activity * activity * 2.0f, 0.0f)
                     * start.line_keenness * ls_max_floats (line, 0.8f - activity * 20.0f);
  LsFloats texture =
      activity * (1.0f - flow.c[LS_FLOW_ANISOTROPY]) * (layer->masking * 0.75f) + 1.0f;

  return ls_divide (as_mark + as_line, texture * texture) * 0.55f;
}

LS_INLINE LsStroke
ls_make_stroke (const LsPlane *in, LsStart start, const LsLayer *layer)
{
  LsValues flow = ls_flow_at (in, start.x, start.y, layer);
  LsStroke stroke;
  LsDraft draft;

  stroke.x = start.x;
  stroke.y = start.y;
  draft.state = start.state;
  draft.half_width = ls_next_between (&draft.state, 0.55f, 1) * start.size * layer->half_width;
  draft.half_length = ls_next_between (&draft.state, 0.5f, 1) * start.size * layer->half_length;
  draft.border = ls_next_between (&draft.state, 0.6f, 1.3f) * layer->border;
  draft.care = ls_clip (1.45f - start.detail * 0.9f, 1.3f) + 0.1f;

  LsFloats freedom = ls_aim_stroke (&stroke, &draft, flow, layer);
  LsFloats curl = ls_next_signed (&draft.state) * freedom * 0.5f;
  LsFloats contrast = ls_step_off_edge (in, &stroke, &draft, start.size, layer);
  LsValues under = draft.paint;

  if (!layer->first)
    under = ls_canvas_around (in, stroke.x, stroke.y, layer);

  LsFloats wrong = ls_difference (draft.paint, under), tolerance = draft.care * layer->tolerance;

  draft.strictness = ls_divide (
      ls_floats (1), tolerance * tolerance + ls_max_floats (wrong * 0.5f, contrast * 0.15f));

  LsWalk across = ls_fit_width (in, &stroke, &draft, layer);
  LsWalk along = ls_fit_length (in, &stroke, &draft, flow, curl, layer);
  LsFloats inland = ls_inland (stroke.x, stroke.y, draft.border, layer);
  LsFloats thin = 1.0f - across.extent, wanted;
  LsFloats glint = ls_clip ((ls_tone (draft.paint) - ls_tone (under) * 1.3f) * 8.0f, 1.0f) * thin;

  if (layer->first)
    {
      /* The broad strokes are all laid, and narrow ones where there are forms or a border. */
      LsFloats density = start.size - 1.0f + flow.c[LS_FLOW_DETAIL] * start.detail * 18.0f
                         + layer->density + ls_clip (3.0f - inland, 1.0f);

      wanted = (density - ls_next_between (&draft.state, 0, 1)) * 8.0f;
    }
  else
    {
      LsFinding finding = { wrong + across.gain + along.gain * 3.0f, thin, along.extent, glint,
                            ls_tone (under) };

      wanted = ls_notice (finding, start, flow, layer) - 0.7f;
    }
  wanted = ls_min_floats (wanted, inland * 8.0f);
  stroke.opacity = start.opacity * ls_clip (wanted, 1.0f) * draft.paint.c[3];
  ls_accent_stroke (&stroke, under, (thin + glint * (1.0f - along.extent) * 2.5f) * layer->accent);
  ls_load_brush (&stroke, &draft, start.skin, layer);
  return stroke;
}
