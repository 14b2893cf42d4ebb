#include "host.h"

void
host_ui_init (void)
{
  gimp_ui_init ("linseed");
}

GimpColorTransform *
host_display_transform (GtkWidget *widget, GimpColorProfile *profile, const Babl *from,
                        const Babl *to)
{
  g_autoptr (GimpColorConfig) config = gimp_get_color_configuration ();

  return gimp_widget_get_color_transform (widget, config, profile, from, to, NULL,
                                          GIMP_COLOR_RENDERING_INTENT_RELATIVE_COLORIMETRIC, FALSE);
}

static gboolean
on_draw (GtkWidget *canvas, cairo_t *cr, void *data)
{
  HostDrawFunc draw = g_object_get_data (G_OBJECT (canvas), "draw");

  draw (cr, data);
  return TRUE;
}

GtkWidget *
host_canvas_new (HostDrawFunc draw, void *data)
{
  GtkWidget *canvas = gtk_drawing_area_new ();

  g_object_set_data (G_OBJECT (canvas), "draw", draw);
  g_signal_connect (canvas, "draw", G_CALLBACK (on_draw), data);
  return canvas;
}

Color
host_get_text_color (GtkWidget *widget)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA color;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &color);
  return (Color){ color.red, color.green, color.blue };
}

GtkWidget *
host_slider_new (const HostSlider *slider, GtkAdjustment **adjustment)
{
  *adjustment = gtk_adjustment_new (slider->minimum, slider->minimum, slider->maximum, slider->step,
                                    10 * slider->step, 0);
  GtkWidget *scale = gimp_spin_scale_new (*adjustment, slider->label, slider->digits);

  gimp_spin_scale_set_scale_limits (GIMP_SPIN_SCALE (scale), slider->minimum,
                                    slider->slider_maximum);
  gtk_widget_set_tooltip_text (scale, slider->help);
  return scale;
}

/* GIMP 3 keeps its end of the pipe to itself. */
Conduit *
host_conduit_new (HostItem item, const Source *source)
{
  return NULL;
}
