#include "config.h"

#include "report/plot/plot.h"

#include "report/timing/caveats.h"

#include <cairo-svg.h>
#include <glib/gi18n-lib.h>

#define PAGE_WIDTH 900
#define MARGIN 16.0
#define HEADING (2 * LINE_HEIGHT + 2 * SPACE)
#define PLOT_HEIGHT 420.0
#define TALLEST_PLOT 4000.0
#define MAX_NOTES 60
#define PNG_SCALE 2

/* Files of earlier releases hold these very words. */
#define SIGNATURE "Linseed timing chart"
/* A PNG's text chunk: its length, its type, a keyword with its value, and their CRC. */
#define PNG_SIGNATURE "\0\0\0\x1dtEXtSoftware\0" SIGNATURE "\x6b\xb8\x63\x00"
#define PNG_HEADER_SIZE 33

static void (*const draw_view[]) (const Painter *painter, const Results *results, Box box) = {
  [VIEW_DEVICES] = plot_draw_devices,
  [VIEW_SIZES] = plot_draw_sizes,
  [VIEW_BLOCKS] = plot_draw_blocks,
};

static gboolean
has_times (const Results *results)
{
  RESULTS_EACH (results, result)
    if (result->median > 0)
      return TRUE;
  return FALSE;
}

void
plot_draw (const Painter *painter, const Results *results, Box box)
{
  g_autofree char *title = caveats_title (results), *subtitle = caveats_subtitle (results);

  cairo_set_line_width (painter->cr, 1);
  painter_write (painter, box.x, box.y + LINE_HEIGHT / 2, box.width, title, TEXT_TITLE);
  painter_write (painter, box.x, box.y + 1.7 * LINE_HEIGHT, box.width, subtitle, TEXT_FAINT);
  if (has_times (results))
    draw_view[results_choose_view (results)](
        painter, results, (Box){ box.x, box.y + HEADING, box.width, box.height - HEADING });
}

/* Returns the page's height. */
static int
draw_page (cairo_surface_t *surface, const Results *results, GString *svg_text)
{
  Painter painter = { cairo_create (surface), { 0, 0, 0 }, svg_text };
  g_auto (GStrv) notes = caveats_for_plot (results);
  g_autoptr (GPtrArray) sweeps = results_list_block_sweeps (results);
  double legend = LINE_HEIGHT * MAX (results->n_series, sweeps->len);
  double plot = results_choose_view (results) == VIEW_DEVICES ? plot_devices_height (results)
                                                              : PLOT_HEIGHT + legend;
  Box box = { MARGIN, MARGIN, PAGE_WIDTH - 2 * MARGIN, HEADING + MIN (plot, TALLEST_PLOT) };

  cairo_set_source_rgb (painter.cr, 1, 1, 1);
  cairo_paint (painter.cr);
  plot_draw (&painter, results, box);
  box.y += box.height + SPACE;
  for (guint i = 0; notes[i] != NULL && i <= MAX_NOTES; i++)
    box.y += painter_write_paragraph (
        &painter, box, i < MAX_NOTES ? notes[i] : _ ("Further notes go with the table."));
  cairo_destroy (painter.cr);
  return (int) (box.y + MARGIN);
}

static int
measure_page (const Results *results)
{
  cairo_surface_t *nowhere = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  int height = draw_page (nowhere, results, NULL);

  cairo_surface_destroy (nowhere);
  /* Wrapping can differ by a line between surfaces. */
  return height + (int) LINE_HEIGHT / 2;
}

static cairo_status_t
append (void *string, const unsigned char *bytes, unsigned int count)
{
  g_string_append_len (string, (const char *) bytes, count);
  return CAIRO_STATUS_SUCCESS;
}

char *
plot_to_svg (const Results *results)
{
  GString *svg = g_string_new (NULL);
  g_autoptr (GString) text =
      g_string_new ("<g font-family=\"sans-serif\" fill=\"black\" stroke=\"none\">\n");
  g_autofree char *title = caveats_title (results);
  g_autofree char *opening = g_markup_printf_escaped ("\n<title>%s</title>", title);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream (append, svg, PAGE_WIDTH, measure_page (results));

  cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  draw_page (surface, results, text);
  cairo_surface_destroy (surface);

  g_string_append (text, "</g>\n");
  g_string_insert (svg, g_strrstr (svg->str, "</svg>") - svg->str, text->str);

  gssize inside = strchr (strstr (svg->str, "<svg"), '>') + 1 - svg->str;

  g_string_insert (svg, inside, opening);
  g_string_insert (svg, inside, "\n<!-- " SIGNATURE " -->");
  return g_string_free (svg, FALSE);
}

cairo_surface_t *
plot_to_surface (const Results *results)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, PNG_SCALE * PAGE_WIDTH,
                                                         PNG_SCALE * measure_page (results));

  cairo_surface_set_device_scale (surface, PNG_SCALE, PNG_SCALE);
  draw_page (surface, results, NULL);
  cairo_surface_flush (surface);
  return surface;
}

GBytes *
plot_to_png (const Results *results, GError **error)
{
  g_autoptr (GString) png = g_string_new (NULL);
  cairo_surface_t *surface = plot_to_surface (results);
  cairo_status_t status = cairo_surface_write_to_png_stream (surface, append, png);

  cairo_surface_destroy (surface);
  if (status != CAIRO_STATUS_SUCCESS)
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY, _ ("the plot cannot be drawn: %s"),
                   cairo_status_to_string (status));
      return NULL;
    }
  g_string_insert_len (png, PNG_HEADER_SIZE, PNG_SIGNATURE, sizeof PNG_SIGNATURE - 1);
  return g_string_free_to_bytes (g_steal_pointer (&png));
}

gboolean
plot_recognise (const char *opening, gsize size)
{
  for (gsize i = 0; i + strlen (SIGNATURE) <= size; i++)
    if (memcmp (opening + i, SIGNATURE, strlen (SIGNATURE)) == 0)
      return TRUE;
  return FALSE;
}
