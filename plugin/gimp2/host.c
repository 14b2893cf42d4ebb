#include "host.h"

void
host_ui_init (void)
{
  gimp_ui_init ("linseed", TRUE);
}

GimpColorTransform *
host_display_transform (GtkWidget *widget, GimpColorProfile *profile, const Babl *from,
                        const Babl *to)
{
  /* GIMP's cache of transforms keeps the configuration. */
  return gimp_widget_get_color_transform (widget, gimp_get_color_configuration (), profile, from,
                                          to);
}

static gboolean
on_expose (GtkWidget *canvas, GdkEventExpose *event, void *data)
{
  HostDrawFunc draw = g_object_get_data (G_OBJECT (canvas), "draw");
  cairo_t *cr = gdk_cairo_create (event->window);

  draw (cr, data);
  cairo_destroy (cr);
  return TRUE;
}

GtkWidget *
host_canvas_new (HostDrawFunc draw, void *data)
{
  GtkWidget *canvas = gtk_drawing_area_new ();

  g_object_set_data (G_OBJECT (canvas), "draw", draw);
  g_signal_connect (canvas, "expose-event", G_CALLBACK (on_expose), data);
  return canvas;
}

Color
host_get_text_color (GtkWidget *widget)
{
  GdkColor color = gtk_widget_get_style (widget)->fg[GTK_STATE_NORMAL];

  return (Color){ color.red / 65535.0, color.green / 65535.0, color.blue / 65535.0 };
}

GtkWidget *
host_slider_new (const HostSlider *slider, GtkAdjustment **adjustment)
{
  int characters = MAX (g_snprintf (NULL, 0, "%.*f", slider->digits, slider->maximum), 6);
  GtkWidget *table = gtk_table_new (2, 3, FALSE);
  GtkObject *entry = gimp_scale_entry_new (GTK_TABLE (table), 0, 1, slider->label, 120, characters,
                                           slider->minimum, slider->minimum, slider->slider_maximum,
                                           slider->step, 10 * slider->step, slider->digits, FALSE,
                                           slider->minimum, slider->maximum, slider->help, NULL);

  /* The label goes above the slider, which leaves the width to the preview. */
  gtk_container_child_set (GTK_CONTAINER (table), GIMP_SCALE_ENTRY_LABEL (entry), "top-attach", 0,
                           "bottom-attach", 1, "left-attach", 1, "right-attach", 3, NULL);
  gtk_table_set_col_spacing (GTK_TABLE (table), 1, 6);

  *adjustment = GTK_ADJUSTMENT (entry);
  return table;
}
