#include "config.h"

#include "timing-dialog.h"

#include "export.h"
#include "request-panel.h"
#include "results-view.h"
#include "runner.h"

#include <glib/gi18n-lib.h>

#define SIDEBAR_WIDTH 300
#define FIRST_WIDTH 1180
#define FIRST_HEIGHT 700

enum
{
  RESPONSE_START = 1,
  RESPONSE_EXPORT,
  RESPONSE_IMAGE,
};

typedef struct
{
  HostItem item;
  Results *results;
  Runner *runner; /* NULL unless timings are being taken */
  RequestPanel *panel;
  GtkWidget *window, *view, *progress, *status;
} Dialog;

static void
show_status (Dialog *dialog, const char *text, double fraction)
{
  gtk_label_set_text (GTK_LABEL (dialog->status), text);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (dialog->progress), fraction);
}

static void
update (Dialog *dialog)
{
  GtkDialog *window = GTK_DIALOG (dialog->window);
  gboolean idle = dialog->runner == NULL, has_results = dialog->results->all->len > 0;

  gtk_button_set_label (GTK_BUTTON (gtk_dialog_get_widget_for_response (window, RESPONSE_START)),
                        idle ? _ ("S_tart") : _ ("S_top"));
  gtk_dialog_set_response_sensitive (window, RESPONSE_EXPORT, idle && has_results);
  gtk_dialog_set_response_sensitive (window, RESPONSE_IMAGE, idle && has_results);
}

static void
on_starting (const Measurement *result, double fraction, void *data)
{
  Dialog *dialog = data;
  g_autofree char *label = results_label (dialog->results, result);
  g_autofree char *size = measurement_size_text (result);
  /* TRANSLATORS: a device, then a size such as 640x480. */
  g_autofree char *text = g_strdup_printf (_ ("Timing %s at %s…"), label, size);

  show_status (dialog, text, fraction);
}

static void
on_found (Measurement *result, void *data)
{
  Dialog *dialog = data;

  results_add (dialog->results, result);
  results_view_show (dialog->view, dialog->results);
}

static void
on_ended (const GError *error, void *data)
{
  Dialog *dialog = data;
  gboolean stopped = g_error_matches (error, LINSEED_ERROR, LINSEED_ERROR_CANCELLED);

  show_status (dialog, stopped ? _ ("Stopped.") : error != NULL ? error->message : _ ("Done."), 0);
  g_clear_pointer (&dialog->runner, runner_free);
  update (dialog);
}

static void
start (Dialog *dialog)
{
  const char *problem;

  /* A number that is still being typed counts once its field loses the focus. */
  gtk_widget_grab_focus (
      gtk_dialog_get_widget_for_response (GTK_DIALOG (dialog->window), RESPONSE_START));

  Request *request = request_panel_get_request (dialog->panel, &problem);

  show_status (dialog, request != NULL ? _ ("Reading the layer…") : problem, 0);
  if (request == NULL)
    return;

  results_free (dialog->results);
  dialog->results = results_new ();
  results_view_show (dialog->view, dialog->results);
  dialog->runner = runner_new (request, dialog->item,
                               (StudyListener){ on_starting, on_found, dialog }, on_ended);
  update (dialog);
}

static void
export_results (Dialog *dialog)
{
  g_autofree char *name = export_to_file (dialog->window, dialog->results);
  g_autofree char *text = name != NULL ? g_strdup_printf (_ ("Exported %s."), name) : NULL;

  if (text != NULL)
    show_status (dialog, text, 0);
}

static GtkWidget *
sidebar_new (Dialog *dialog)
{
  GtkWidget *sidebar = column_new (WIDE_GAP);

  pack_stretched (sidebar, request_panel_get_widget (dialog->panel));
  dialog->progress = pack (sidebar, gtk_progress_bar_new ());
  dialog->status =
      pack (sidebar, g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                   "max-width-chars", 1, "xalign", 0.0, "width-request",
                                   SIDEBAR_WIDTH, NULL));
  return sidebar;
}

static void
open_dialog (Dialog *dialog, GtkWidget *parent)
{
  dialog->window = gimp_dialog_new (
      _ ("Compare Timings"), "linseed-timing", parent, parent != NULL ? GTK_DIALOG_MODAL : 0, NULL,
      NULL, _ ("Ex_port…"), RESPONSE_EXPORT, _ ("_Open as Image"), RESPONSE_IMAGE, _ ("_Close"),
      GTK_RESPONSE_CLOSE, _ ("S_tart"), RESPONSE_START, NULL);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog->window), RESPONSE_START);
  gtk_window_set_default_size (GTK_WINDOW (dialog->window), FIRST_WIDTH, FIRST_HEIGHT);
  if (parent == NULL)
    gimp_window_set_transient (GTK_WINDOW (dialog->window));

  GtkWidget *content = pack_stretched (gtk_dialog_get_content_area (GTK_DIALOG (dialog->window)),
                                       row_new (WIDE_GAP));

  gtk_container_set_border_width (GTK_CONTAINER (content), WIDE_GAP);
  dialog->view = pack_stretched (
      content, results_view_new (_ ("The timings appear here. The image is not changed.")));
  pack (content, sidebar_new (dialog));
  update (dialog);
  gtk_widget_show_all (dialog->window);
  gtk_widget_child_focus (request_panel_get_widget (dialog->panel), GTK_DIR_TAB_FORWARD);
}

/* Returns whether the dialog stays open. */
static gboolean
respond (Dialog *dialog, int response)
{
  if (response == RESPONSE_START && dialog->runner != NULL)
    {
      runner_stop (dialog->runner);
      show_status (dialog, _ ("Stopping…"), 0);
    }
  else if (response == RESPONSE_START)
    start (dialog);
  else if (response == RESPONSE_EXPORT)
    export_results (dialog);
  else if (response == RESPONSE_IMAGE)
    export_to_image (dialog->results);
  return response > 0;
}

Results *
timing_dialog_run (GtkWidget *parent, HostItem item, LinseedRecipe **recipe)
{
  Dialog dialog = { item, results_new (), .panel = request_panel_new (item, *recipe) };

  open_dialog (&dialog, parent);
  if (parent != NULL)
    start (&dialog);
  while (respond (&dialog, gimp_dialog_run (GIMP_DIALOG (dialog.window))))
    continue;

  gtk_widget_hide (dialog.window);
  gdk_display_flush (gdk_display_get_default ());
  g_clear_pointer (&dialog.runner, runner_free);
  linseed_recipe_free (*recipe);
  *recipe = linseed_recipe_copy (request_panel_get_recipe (dialog.panel));
  gtk_widget_destroy (dialog.window);
  return dialog.results;
}
