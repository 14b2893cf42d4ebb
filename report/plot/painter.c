#include "report/plot/painter.h"

#include <math.h>

#define FAINT 0.8

static double
font_size (int style)
{
  return style & TEXT_TITLE ? 15 : 12;
}

static PangoLayout *
lay_out (const Painter *painter, const char *text, int style)
{
  PangoLayout *layout = pango_cairo_create_layout (painter->cr);
  PangoFontDescription *font =
      pango_font_description_from_string (style & TEXT_TITLE ? "Sans Bold" : "Sans");

  pango_font_description_set_absolute_size (font, font_size (style) * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

double
painter_measure (const Painter *painter, const char *text, int style)
{
  g_autoptr (PangoLayout) layout = lay_out (painter, text, style);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static char *
shorten (const Painter *painter, const char *text, double space, int style)
{
  char *fitting = g_strdup (text);
  double width;

  for (glong length = g_utf8_strlen (text, -1);
       length > 0 && (width = painter_measure (painter, fitting, style)) > space;)
    {
      length = (glong) CLAMP ((double) length * space / width, 0, (double) length - 1);
      g_free (fitting);
      fitting =
          g_strdup_printf ("%.*s…", (int) (g_utf8_offset_to_pointer (text, length) - text), text);
    }
  return fitting;
}

static void
write_svg (const Painter *painter, double x, double y, const char *text, int style)
{
  static const char *const anchors[] = { "start", "middle", "end" };
  g_autofree char *escaped = g_markup_escape_text (text, -1);

  g_string_append_printf (
      painter->svg_text,
      "<text transform=\"translate(%.0f %.0f)%s\" y=\"%.0f\" font-size=\"%.0f\" "
      "text-anchor=\"%s\"%s%s>%s</text>\n",
      x, y, style & TEXT_VERTICAL ? " rotate(-90)" : "", font_size (style) / 3, font_size (style),
      anchors[style & 3], style & TEXT_TITLE ? " font-weight=\"bold\"" : "",
      style & TEXT_FAINT ? " opacity=\"" G_STRINGIFY (FAINT) "\"" : "", escaped);
}

void
painter_write (const Painter *painter, double x, double y, double space, const char *text,
               int style)
{
  if (*text == '\0')
    return;

  g_autofree char *fitting = shorten (painter, text, space, style);

  if (painter->svg_text != NULL)
    {
      write_svg (painter, x, y, fitting, style);
      return;
    }

  g_autoptr (PangoLayout) layout = lay_out (painter, fitting, style);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  cairo_save (painter->cr);
  cairo_translate (painter->cr, round (x), round (y));
  cairo_rotate (painter->cr, style & TEXT_VERTICAL ? -G_PI_2 : 0);
  cairo_move_to (painter->cr, -round (width * (style & 3) / 2.0), -round (height / 2.0));
  painter_use_ink (painter, style & TEXT_FAINT ? FAINT : 1);
  pango_cairo_show_layout (painter->cr, layout);
  cairo_new_path (painter->cr);
  cairo_restore (painter->cr);
}

double
painter_write_paragraph (const Painter *painter, Box box, const char *text)
{
  g_autoptr (PangoLayout) layout = lay_out (painter, text, TEXT_FAINT);
  double height = 0;

  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, pango_units_from_double (box.width));
  for (const GSList *link = pango_layout_get_lines_readonly (layout); link != NULL;
       link = link->next)
    {
      const PangoLayoutLine *line = link->data;
      g_autofree char *words = g_strndup (text + line->start_index, line->length);

      painter_write (painter, box.x, box.y + height + LINE_HEIGHT / 2, G_MAXDOUBLE, words,
                     TEXT_FAINT);
      height += LINE_HEIGHT;
    }
  return height;
}

void
painter_use_ink (const Painter *painter, double strength)
{
  cairo_set_source_rgba (painter->cr, painter->ink.red, painter->ink.green, painter->ink.blue,
                         strength);
}

void
painter_use_color (const Painter *painter, guint index)
{
  /* A dark ground takes the lighter of their two blues, and yellow, which white paper does not. */
  static const guint32 palettes[][6] = {
    { 0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9 },
    { 0x56b4e9, 0xe69f00, 0x00b585, 0xcc79a7, 0xf0e442, 0xee6a10 },
  };
  guint32 color = palettes[painter->ink.green > 0.5][index % G_N_ELEMENTS (palettes[0])];

  cairo_set_source_rgb (painter->cr, (color >> 16) / 255.0, (color >> 8 & 255) / 255.0,
                        (color & 255) / 255.0);
}

void
painter_draw_line (const Painter *painter, double x0, double y0, double x1, double y1)
{
  /* Level and upright lines lie on whole pixels. */
  gboolean crisp = x0 == x1 || y0 == y1;

  cairo_move_to (painter->cr, crisp ? floor (x0) + 0.5 : x0, crisp ? floor (y0) + 0.5 : y0);
  cairo_line_to (painter->cr, crisp ? floor (x1) + 0.5 : x1, crisp ? floor (y1) + 0.5 : y1);
  cairo_stroke (painter->cr);
}

void
painter_draw_marker (const Painter *painter, guint index, double x, double y, gboolean hollow)
{
  static const struct
  {
    int corners;
    double turn, radius;
  } shapes[] = {
    { 24, 0, 3.8 }, { 4, 0.125, 4.8 }, { 3, 0.75, 5.2 }, { 4, 0, 5 }, { 3, 0.25, 5.2 }
  };
  guint shape = index % G_N_ELEMENTS (shapes);

  for (int i = 0; i < shapes[shape].corners; i++)
    {
      double angle = 2 * G_PI * (shapes[shape].turn + (double) i / shapes[shape].corners);

      cairo_line_to (painter->cr, x + shapes[shape].radius * cos (angle),
                     y + shapes[shape].radius * sin (angle));
    }
  cairo_close_path (painter->cr);
  painter_use_color (painter, index);
  cairo_set_line_width (painter->cr, 1.5);
  if (!hollow)
    cairo_fill_preserve (painter->cr);
  cairo_stroke (painter->cr);
  cairo_set_line_width (painter->cr, 1);
}

#define SIGN (2 * LEGEND_SIGN_REACH + 6)

gboolean
legend_add (Legend *legend, const char *name, const char *detail, double *x, double *y)
{
  const Painter *painter = legend->painter;
  Box space = legend->space;
  double named = SIGN + painter_measure (painter, name, 0);
  double width = named + (detail != NULL ? SPACE + painter_measure (painter, detail, 0) : 0);

  if (legend->x > 0 && legend->x + width > space.width
      && legend->y + 2 * LINE_HEIGHT <= space.height)
    {
      legend->x = 0;
      legend->y += LINE_HEIGHT;
    }

  double left = space.x + legend->x, headroom = space.width - legend->x;

  if (headroom <= SIGN)
    return FALSE;
  *x = left + LEGEND_SIGN_REACH;
  *y = space.y + legend->y + LINE_HEIGHT / 2;
  painter_write (painter, left + SIGN, *y, headroom - SIGN, name, TEXT_LEFT);
  if (detail != NULL && headroom > named + SPACE)
    painter_write (painter, left + named + SPACE, *y, headroom - named - SPACE, detail, TEXT_FAINT);
  legend->x += width + 2 * SPACE;
  return TRUE;
}

double
legend_height (const Legend *legend)
{
  return legend->y + LINE_HEIGHT + SPACE;
}
