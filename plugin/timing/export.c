#include "config.h"

#include "export.h"

#include "report/plot/plot.h"
#include "report/timing/files.h"

#include <glib/gi18n-lib.h>

static void
complain (GtkWidget *parent, const GError *error)
{
  GtkWidget *message =
      gtk_message_dialog_new (GTK_WINDOW (parent), GTK_DIALOG_MODAL, GTK_MESSAGE_ERROR,
                              GTK_BUTTONS_CLOSE, "%s", error->message);

  gtk_dialog_run (GTK_DIALOG (message));
  gtk_widget_destroy (message);
}

char *
export_to_file (GtkWidget *parent, const Results *results)
{
  static char *folder;
  GtkWidget *window = gtk_file_chooser_dialog_new (
      _ ("Export Timings"), GTK_WINDOW (parent), GTK_FILE_CHOOSER_ACTION_SAVE, _ ("_Cancel"),
      GTK_RESPONSE_CANCEL, _ ("_Export"), GTK_RESPONSE_OK, NULL);
  GtkFileChooser *chooser = GTK_FILE_CHOOSER (window);
  char *written = NULL;

  gtk_dialog_set_default_response (GTK_DIALOG (window), GTK_RESPONSE_OK);
  gtk_file_chooser_set_do_overwrite_confirmation (chooser, TRUE);
  gtk_file_chooser_set_current_folder (chooser, folder != NULL ? folder : g_get_home_dir ());
  gtk_file_chooser_set_current_name (chooser, "timings.svg");
  gtk_file_chooser_set_extra_widget (
      chooser, gtk_label_new (_ ("End the name in .svg or .png for the plot, and in .csv or .json "
                                 "for the figures.")));

  while (written == NULL && gtk_dialog_run (GTK_DIALOG (window)) == GTK_RESPONSE_OK)
    {
      g_autofree char *path = gtk_file_chooser_get_filename (chooser);
      g_autoptr (GError) error = NULL;

      if (path == NULL)
        continue;
      g_free (folder);
      folder = g_path_get_dirname (path);
      if (results_save (results, path, &error))
        written = g_filename_display_basename (path);
      else
        complain (window, error);
    }
  gtk_widget_destroy (window);
  return written;
}

void
export_to_image (const Results *results)
{
  cairo_surface_t *plot = plot_to_surface (results);
  HostImage image = gimp_image_new (cairo_image_surface_get_width (plot),
                                    cairo_image_surface_get_height (plot), GIMP_RGB);

  gimp_image_undo_disable (image);
  gimp_image_insert_layer (image, gimp_layer_new_from_surface (image, _ ("Timings"), plot, 0, 0),
                           HOST_NO_ITEM, 0);
  gimp_image_undo_enable (image);
  gimp_display_new (image);
  cairo_surface_destroy (plot);
}
