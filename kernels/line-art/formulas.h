/* Line art. Lines and shadows add up to one smooth field on the grid, and the ink lies wherever
 * that is positive. So a line swells with its edge and tapers off, runs into the blacks without a
 * seam, and is sharp at any size. */
#pragma once

#include "common/media/lines.h"
#include "common/paper/formulas.h"

/* Of the hatching, in units. */
#define LS_INK_SPACING 3.0f
/* The steps of brightness from black to white. */
#define LS_FLAT_COLORS 7.0f

typedef struct
{
  LsSheet sheet;
  float gain, blacks, hatching, color;
  float across_x, across_y; /* a unit vector across the hatching */
} LsLineArt;

/* The channels of the drawing. */
enum
{
  LS_INK,       /* positive where it lies */
  LS_INK_SLOPE, /* from cell to cell */
  LS_INK_SHADE, /* the share of the paper that hatching covers */
  LS_INK_BEND,  /* how far the hatching is moved aside, in units */
};

/* How ink is laid at one place. */
typedef struct
{
  LsFloats gain;
  LsFloats black;     /* the tone under which all is ink */
  LsFloats threshold; /* of lines on blank paper */
} LsPen;

LS_INLINE LsFloats
ls_ink_field (LsValues lines, LsPen pen)
{
  LsFloats line = lines.c[LS_RIDGE] * pen.gain;
  LsFloats shadow =
      ls_at_most (ls_max_floats ((pen.black - lines.c[LS_TONE]) * 16.0f, -pen.threshold), 0.9f);

  /* Faint lines would only fray the edge of a shadow. Strong, light ones are cut into it. */
  return line - ls_within (line, 0.4f) * 0.8f + shadow;
}

/* From the lines, two blurs of them, and the study. */
LS_INLINE LsPixel
ls_line_art_draw (const LsWindow *in, int x, int y, const LsLineArt *art)
{
  LsValues near = ls_window_values (&in[1], x, y), far = ls_window_values (&in[2], x, y);
  LsFloats care = ls_window_values (&in[3], x, y).c[LS_CARE];
  LsFloats effort = ls_at_most (care, 0.0f) * 0.3f + 1.0f;
  LsFloats black = effort * (art->blacks * 0.56f);
  LsFloats above_black = near.c[LS_TONE] * 0.75f + far.c[LS_TONE] * 0.25f - black;
  LsFloats shade =
      ls_within (1.0f - ls_divide (above_black, effort * (art->hatching * 0.8f) + 1e-3f), 1.1f);
  /* Where lines crowd, as in hair, they carry the tone in place of the hatching, by swelling. */
  LsFloats crowding = ls_ramp (near.c[LS_CROWDING] * 0.4f + far.c[LS_CROWDING] * 0.6f, 0.2f, 0.62f);
  /* The outline of a large form is drawn even where it is soft. */
  LsFloats outline = ls_ramp (ls_slopes_at (&in[2], x, y, &art->sheet).c[LS_TONE], 0.003f, 0.013f);
  LsPen pen = { (care * 0.45f + 1.0f) * (art->gain * 11.5f)
                    * (outline * 0.9f + 1.0f - far.c[LS_CROWDING] * outline * 0.7f),
                art->blacks > 0 ? black : ls_floats (-1),
                0.8f - ls_clip (shade, 1.0f) * crowding * 0.95f };
  LsFloats across = ls_ink_field (ls_window_values (in, x + 1, y), pen)
                    - ls_ink_field (ls_window_values (in, x - 1, y), pen);
  LsFloats down = ls_ink_field (ls_window_values (in, x, y + 1), pen)
                  - ls_ink_field (ls_window_values (in, x, y - 1), pen);
  LsFloats waver = ls_sheet_noise (ls_place_of (x, y, &art->sheet), 0.04f, 0, &art->sheet).value;

  shade = shade - crowding * 1.1f;
  return ls_pixel_of (ls_ink_field (ls_window_values (in, x, y), pen),
                      ls_sqrt (across * across + down * down + 1e-6f) * 0.5f,
                      shade * (shade * shade * 0.3f + 0.2f), far.c[LS_TONE] * 10.0f + waver * 0.7f);
}

/* The share of a pixel that hatching covers. Its lines swell with the shade, and ride over the
 * picture's light forms as if these stood out from the paper, like an engraver's. */
LS_INLINE LsFloats
ls_hatch_cover (LsPlace place, LsValues drawing, const LsLineArt *art)
{
  LsFloats lines = (place.x * art->across_x + place.y * art->across_y + drawing.c[LS_INK_BEND])
                   * (1.0f / LS_INK_SPACING);
  LsFloats away = ls_abs (lines - ls_to_floats (ls_floor (lines)) - 0.5f) * 2.0f;
  LsFloats shade = drawing.c[LS_INK_SHADE];
  float half_spacing = art->sheet.unit * (LS_INK_SPACING / 2);

  /* A line ends in a point; it does not thin out to gray. */
  shade = ls_min_floats (shade + 0.1f, shade * 6.0f);
  return ls_clip (
      ls_min_floats ((shade - away) * half_spacing + 0.5f, shade * (half_spacing * 2.0f)), 1.0f);
}

/* The study's color at a pixel, with its brightness in steps. It needs a margin of 2. */
LS_INLINE LsValues
ls_flat_color (const LsWindow *study, int x, int y, int shift)
{
  LsValues paint = ls_enlarged (study, x, y, shift, 3);
  LsFloats luma = ls_luma (paint), steps = luma * LS_FLAT_COLORS;
  LsFloats across = ls_luma (ls_enlarged (study, x + 1, y, shift, 3)) - luma;
  LsFloats down = ls_luma (ls_enlarged (study, x, y + 1, shift, 3)) - luma;
  LsFloats slope = (ls_abs (across) + ls_abs (down)) * (1.3f * LS_FLAT_COLORS) + 0.01f;
  LsFloats whole = ls_to_floats (ls_truncate (steps));
  LsFloats step = ls_clip (ls_divide (steps - whole - 0.5f, ls_at_most (slope, 1.0f)) + 0.5f, 1.0f);
  LsFloats flat = ls_mix (luma, (whole + step) * (1.0f / LS_FLAT_COLORS), ls_floats (0.65f));

  return ls_clear_color (paint, flat + flat * (1.0f - flat) * 0.4f + 0.02f);
}

/* From the image, the drawing and the study. */
LS_INLINE LsPixel
ls_line_art_ink (const LsWindow *in, int x, int y, const LsLineArt *art)
{
  const LsSheet *sheet = &art->sheet;
  int shift = sheet->stencil.shifts[1];
  LsValues drawing = ls_enlarged (&in[1], x, y, shift, 4);
  LsFloats pixels_in =
      ls_divide (drawing.c[LS_INK] * (float) (1 << shift), drawing.c[LS_INK_SLOPE]);
  LsFloats bare = ls_clip (0.5f - pixels_in * 0.8f, 1.0f);
  LsValues paint = { { ls_floats (1), ls_floats (1), ls_floats (1), ls_floats (1) } };

  if (art->hatching > 0)
    bare = bare * (1.0f - ls_hatch_cover (ls_place_of (x, y, sheet), drawing, art));
  if (art->color > 0)
    paint = ls_flat_color (&in[2], x, y, shift);
  LS_UNROLLED (c, 3)
    paint.c[c] = ls_mix (ls_floats (1), paint.c[c], ls_floats (art->color)) * bare;
  return ls_paper_onto (ls_window_pixel (in, x, y), paint, bare * art->color, in->layout.format);
}
