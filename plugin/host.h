/* What differs between GIMP 2.10 and GIMP 3. gimp2/ and gimp3/ each implement it; all else is
 * compiled for both. Their host-types.h has HostImage and HostItem, which libgimp's functions
 * take in either version. */
#pragma once

#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

#include "host-types.h"
#include "report/plot/painter.h"
#include "source.h"

/* A conduit from the drawable that source stands for and to its shadow, or NULL if there is none.
 * It is for the thread that talks to GIMP. Free with g_free(). */
Conduit *host_conduit_new (HostItem item, const Source *source);

void host_ui_init (void);

/* From the image's profile to the monitor's, or NULL if there is nothing to convert. */
GimpColorTransform *host_display_transform (GtkWidget *widget, GimpColorProfile *profile,
                                            const Babl *from, const Babl *to);

typedef void (*HostDrawFunc) (cairo_t *cr, void *data);
GtkWidget *host_canvas_new (HostDrawFunc draw, void *data);
Color host_get_text_color (GtkWidget *widget);

typedef struct
{
  const char *label, *help;
  double minimum, maximum;
  double slider_maximum; /* larger values have to be typed */
  double step;
  int digits;
} HostSlider;

/* GIMP's labelled slider with a number field. The widget owns the adjustment. */
GtkWidget *host_slider_new (const HostSlider *slider, GtkAdjustment **adjustment);
