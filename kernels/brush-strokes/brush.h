/* What one stroke leaves on the canvas. The canvas is paint (common/flow/paint.h) whose fourth
 * channel is its height: 0 where it is bare, 1 under the thinnest coat, and more under a loaded
 * brush. A layer's strokes are laid from the top one down, so that hidden ones cost little. */
#pragma once

#include "common/flow/paint.h"
#include "common/noise/lattice.h"

#define LS_HEIGHT 3
/* The share of the height beneath a coat that shows through it. */
#define LS_SHOW_THROUGH 0.3f

/* How a kind of brush behaves. Most are shares, from 0 to 1. */
typedef struct
{
  float taper;     /* how far the stroke narrows towards its ends */
  float roundness; /* of its ends */
  float bend;      /* how far it follows a curve */
  float skew;      /* how far from square they may be cut */
  float ragged;    /* how far its sides wander */
  float fray;      /* how far single hairs run on at its tail */
  float softness;  /* how far one side is blended into the paint beneath */
  float load;      /* how much paint it starts with; under 1, it skips from the start */
  float run_out;   /* how much of that is gone at the tail */
  float tooth;     /* how far the weave decides where scant paint catches */
  float streaks;   /* how far the hairs do */
  float body;      /* how thickly it lays paint, at its thinnest */
  float grooves;   /* how deep they cut */
  float ridge;     /* how much paint is pushed to the sides */
  float tilt;      /* and to one side more than the other */
  float clumps;    /* how many bunches of hair lie across half its width */
  float drag;      /* how many times as long as wide their marks are */
} LsBrush;

/* A stroke follows two half parabolas that meet at x, y. Lengths are in pixels. While strokes are
 * made, each lane has its own; while one is laid, all lanes have the same. */
typedef struct
{
  LsFloats x, y;
  LsFloats along_x, along_y;
  LsFloats bend_back, bend_ahead;
  LsFloats middle, aside; /* where its centre lies from x, y: along, and across */
  LsFloats half_length, half_width;
  LsFloats per_length, per_width;
  LsFloats skew, tilt, softness;
  LsFloats opacity; /* 0 for a stroke that is left out */
  LsFloats load, thickness, streakiness;
  LsFloats paint[3], drift[3]; /* its colour at the head, and the change towards the tail */
  LsWords seed;
} LsStroke;

/* What all the strokes of a layer share. */
typedef struct
{
  LsBrush brush;
  float per_edge;          /* how many of the crispest edges fit in a pixel */
  float per_hair, hairs;   /* the same for hairs, and how far they can be seen at this size */
  float per_fiber, fibers; /* and for their finest marks */
  float per_thread;
} LsMarks;

LS_INLINE LsFloats
ls_tone (LsValues paint)
{
  return (paint.c[0] + paint.c[2]) * 0.25f + paint.c[1] * 0.5f + (paint.c[0] - paint.c[2]) * 0.1f;
}

/* The canvases are most of a painting's memory, so those of an 8-bit image have 16 bits for each
 * channel, in planes of two. Heights are then in 4096ths. */
LS_INLINE LsPixel
ls_pack_canvas (LsValues canvas, int channels)
{
  LsPixel stored = ls_pixel_of (canvas.c[0], canvas.c[1], canvas.c[2], canvas.c[3]);
  LsWords halves[4];

  if (channels == 4)
    return stored;
  LS_UNROLLED (c, 4)
    halves[c] = (LsWords) ls_round (
        ls_clip (canvas.c[c] * (c == LS_HEIGHT ? 4096.0f : 65535.0f), 65535.0f));
  LS_UNROLLED (c, 2)
    stored.c[c] = (LsInts) (halves[2 * c] | halves[2 * c + 1] << 16);
  return stored;
}

LS_INLINE LsValues
ls_unpack_canvas (LsValues stored, int channels)
{
  LsValues canvas;

  if (channels == 4)
    return stored;
  LS_UNROLLED (c, 4)
    canvas.c[c] = ls_to_floats (ls_bits (stored.c[c / 2]) >> 16 * (c % 2) & 65535)
                  * (c == LS_HEIGHT ? 1.0f / 4096 : 1.0f / 65535);
  return canvas;
}

/* A triangle wave in 0..2^31, with a period of 1 and a phase that each whole number has of its own.
 */
LS_INLINE LsFloats
ls_strand (LsFloats along, LsInts number, LsWords seed)
{
  LsWords word = (LsWords) number * LS_LATTICE_STEP_X + seed;

  return ls_abs (ls_to_floats (
      (LsInts) (word * (word >> 9) + ((LsWords) ls_truncate (along * 0x1p14f) << 18))));
}

/* Streaks, in -1..1: one for each unit across, which comes and goes once in each unit along. */
LS_INLINE LsFloats
ls_streaks (LsFloats along, LsFloats across, LsWords seed)
{
  LsFloats place = across + 512.0f;
  LsInts cell = ls_truncate (place);
  LsFloats t = place - ls_to_floats (cell);

  return ls_mix (ls_strand (along, cell, seed), ls_strand (along, cell + 1, seed),
                 t * t * (3.0f - t * 2.0f))
             * 0x1p-30f
         - 1.0f;
}

/* The canvas's plain weave, in about -1..1, at a place measured in threads. */
LS_INLINE LsFloats
ls_weave (LsFloats x, LsFloats y)
{
  LsInts column = ls_truncate (x), row = ls_truncate (y);
  LsFloats s = x - ls_to_floats (column), t = y - ls_to_floats (row);
  LsFloats warp = s * (4.0f - s * 4.0f), weft = t * (4.0f - t * 4.0f);
  LsFloats over = ls_select (((column ^ row) & 1) == 0, warp, -warp) * weft * 0.9f;
  /* Threads differ, and each thickens and thins along its length. */
  LsFloats warp_size = ls_strand (y * 0.04f, column, (LsWords) ls_ints (1)) * 0x1p-31f + 0.6f;
  LsFloats weft_size = ls_strand (x * 0.03f, row, (LsWords) ls_ints (2)) * 0x1p-31f + 0.6f;

  return ls_max_floats (warp * warp_size + over, weft * weft_size - over) - 1.1f;
}

LS_INLINE LsFloats
ls_tooth_at (int x, int y, const LsMarks *marks)
{
  if (marks->brush.tooth <= 0)
    return ls_floats (0);
  return ls_weave ((ls_to_floats (ls_columns (x)) + 0.5f) * marks->per_thread,
                   ls_floats (((float) y + 0.5f) * marks->per_thread))
         * marks->brush.tooth;
}

/* A place within a stroke: both run from -1 to 1 across its full extent. The brush lands at -1. */
typedef struct
{
  LsFloats along, across;
} LsStrokePlace;

LS_INLINE LsStrokePlace
ls_stroke_place (const LsStroke *stroke, int x, int y)
{
  LsFloats dx = ls_to_floats (ls_columns (x)) - (stroke->x - 0.5f);
  LsFloats dy = (float) y - (stroke->y - 0.5f);
  LsFloats along = dx * stroke->along_x + dy * stroke->along_y;
  LsFloats bend = ls_select (along < 0.0f, stroke->bend_back, stroke->bend_ahead);
  LsStrokePlace place;

  place.along = (along - stroke->middle) * stroke->per_length;
  place.across =
      ((dy * stroke->along_x - stroke->aside) - dx * stroke->along_y - along * along * bend)
      * stroke->per_width;
  return place;
}

/* A comparison. Where it fails, ls_lay_stroke() changes nothing. */
LS_INLINE LsInts
ls_is_within_stroke (LsStrokePlace place)
{
  return ls_max_floats (ls_abs (place.along), ls_abs (place.across)) < 1.0f;
}

/* The marks of the hairs at a place. */
typedef struct
{
  LsFloats across; /* the place's, as a share of the stroke's width just there */
  LsFloats clump, hair;
} LsGrain;

LS_INLINE LsGrain
ls_stroke_grain (const LsStroke *stroke, LsStrokePlace place, const LsMarks *marks)
{
  const LsBrush *brush = &marks->brush;
  LsFloats waist = place.along + 0.25f;
  LsGrain grain;

  /* The hairs draw together as the stroke narrows. */
  grain.across = place.across * (waist * waist * brush->taper + 1.0f);

  /* From the start, so that they stay put if the stroke grows. */
  LsFloats along = (place.along * stroke->half_length + stroke->middle) * brush->drag;
  LsFloats across = grain.across * stroke->half_width + stroke->aside;

  grain.clump = ls_streaks (along * stroke->per_width * brush->clumps, grain.across * brush->clumps,
                            stroke->seed);
  grain.hair = ls_floats (0);
  if (marks->hairs > 0)
    grain.hair = ls_streaks (along * (marks->per_hair * 0.6f),
                             across * marks->per_hair + grain.clump * 0.4f, ~stroke->seed)
                 * marks->hairs;
  if (marks->fibers > 0)
    grain.hair = grain.hair
                 + ls_streaks (along * (marks->per_fiber * 0.6f),
                               across * marks->per_fiber + grain.clump, stroke->seed << 1)
                       * marks->fibers;
  return grain;
}

/* What the strokes of a layer have come to at a pixel. */
typedef struct
{
  LsValues paint; /* times the share that it covers */
  LsFloats open;  /* the share that is not yet covered */
} LsCoat;

LS_INLINE LsCoat
ls_no_coat (void)
{
  LsCoat coat = { { { ls_floats (0), ls_floats (0), ls_floats (0), ls_floats (0) } },
                  ls_floats (1) };

  return coat;
}

/* Lays the stroke beneath those in the coat. */
LS_INLINE void
ls_lay_stroke (LsCoat *coat, const LsStroke *stroke, LsStrokePlace place, LsGrain grain,
               LsFloats tooth, const LsMarks *marks)
{
  const LsBrush *brush = &marks->brush;
  LsFloats u = place.along, v = grain.across, late = u * 0.5f + 0.5f;
  LsFloats streak = grain.clump * 0.55f + grain.hair * 0.5f;
  LsFloats gap = ls_at_least (0.5f - streak * 0.5f, 0.0f), rough = gap * brush->ragged;

  /* How far inside the outline the pixel lies. */
  LsFloats side = (1.0f - ls_abs (v) - rough) * stroke->half_width;
  LsFloats cut = (v * (v * brush->roundness + stroke->skew) + ls_abs (stroke->skew) + rough)
                 * stroke->half_width;
  LsFloats end = ls_min_floats (u + 1.0f, 1.0f - u - gap * brush->fray) * stroke->half_length - cut;
  LsFloats depth = ls_min_floats (side, end);

  LsFloats supply = stroke->load - late * late * brush->run_out + streak * brush->streaks + tooth
                    - ls_at_least (v * stroke->softness, 0.0f) * ls_abs (v);
  LsFloats cover =
      ls_clip (depth * marks->per_edge, 1.0f) * ls_clip (supply * 1.6f, 1.0f) * stroke->opacity;
  LsFloats taken = ls_select (ls_is_within_stroke (place), cover, ls_floats (0)) * coat->open;

  /* The last little is not worth another stroke. */
  taken = ls_select (coat->open - taken < 0.03f, coat->open, taken);
  coat->open = coat->open - taken;

  LsFloats share = ls_clip (late * 0.7f + streak * 0.8f + 0.1f, 1.0f);
  LsFloats shade = grain.hair * stroke->streakiness;

  LS_UNROLLED (c, 3)
    coat->paint.c[c] =
        coat->paint.c[c] + (stroke->paint[c] + shade + stroke->drift[c] * share) * taken;

  /* Paint heaps up just inside the outline. */
  LsFloats rim = ls_clip (1.0f - depth * stroke->per_width * 2.2f, 1.0f);
  LsFloats body = rim * rim * (grain.clump + 0.8f) * brush->ridge + v * stroke->tilt
                  + streak * brush->grooves + brush->body;

  coat->paint.c[LS_HEIGHT] =
      coat->paint.c[LS_HEIGHT]
      + (ls_at_least (body, 0.0f) * ls_at_most (supply, 1.2f) * stroke->thickness
         + (1.0f - LS_SHOW_THROUGH))
            * taken;
}

LS_INLINE LsValues
ls_coat_over (LsCoat coat, LsValues canvas)
{
  LS_UNROLLED (c, 3)
    canvas.c[c] = coat.paint.c[c] + canvas.c[c] * coat.open;
  canvas.c[LS_HEIGHT] = coat.paint.c[LS_HEIGHT]
                        + canvas.c[LS_HEIGHT] * (coat.open + (1.0f - coat.open) * LS_SHOW_THROUGH);
  return canvas;
}

/* The rectangle around a stroke, in its own frame. */
typedef struct
{
  LsFloats back, ahead, left, right;
} LsStrokeBox;

LS_INLINE LsStrokeBox
ls_stroke_box (const LsStroke *stroke)
{
  LsStrokeBox box;

  box.back = stroke->middle - stroke->half_length;
  box.ahead = stroke->middle + stroke->half_length;

  LsFloats first = box.back * box.back * stroke->bend_back,
           last = box.ahead * box.ahead * stroke->bend_ahead;

  box.left = ls_at_most (ls_min_floats (first, last), 0.0f) + stroke->aside - stroke->half_width;
  box.right = ls_at_least (ls_max_floats (first, last), 0.0f) + stroke->aside + stroke->half_width;
  return box;
}

/* The columns and rows of a rectangle that a stroke may touch, up to but not including the ends. */
typedef struct
{
  LsInts left, top, right, bottom;
} LsStrokeBounds;

LS_INLINE LsStrokeBounds
ls_stroke_bounds (const LsStroke *stroke, LsRect rect)
{
  LsStrokeBox box = ls_stroke_box (stroke);
  LsFloats aside = (box.right + box.left) * 0.5f, side = (box.right - box.left) * 0.5f;
  LsFloats x = stroke->x + stroke->along_x * stroke->middle - stroke->along_y * aside;
  LsFloats y = stroke->y + stroke->along_y * stroke->middle + stroke->along_x * aside;
  LsFloats reach_x =
      ls_abs (stroke->along_x) * stroke->half_length + ls_abs (stroke->along_y) * side;
  LsFloats reach_y =
      ls_abs (stroke->along_y) * stroke->half_length + ls_abs (stroke->along_x) * side;
  LsStrokeBounds bounds = {
    ls_max_ints (ls_truncate (x - reach_x), ls_ints (rect.x)),
    ls_max_ints (ls_truncate (y - reach_y), ls_ints (rect.y)),
    ls_min_ints (ls_truncate (x + reach_x) + 1, ls_ints (rect.x + rect.width)),
    ls_min_ints (ls_truncate (y + reach_y) + 1, ls_ints (rect.y + rect.height))
  };

  return bounds;
}
