#include "plugin/timing/results-view.h"

#include "report/plot/plot.h"
#include "report/timing/caveats.h"
#include "report/timing/results-table.h"

#define TABLE_HEIGHT 150
#define NOTES_HEIGHT 116

typedef struct
{
  const char *hint;
  const Results *results;
  GtkWidget *canvas;
  GtkTreeView *table;
  GtkTextBuffer *notes;
} ResultsView;

static void
draw (cairo_t *cr, void *data)
{
  const ResultsView *view = data;
  Box box;
  Painter painter = painter_for_widget (view->canvas, cr, &box);

  if (view->results != NULL && view->results->all->len > 0)
    plot_draw (&painter, view->results, (Box){ 1, 0, box.width - 2, box.height });
  else
    painter_write (&painter, box.width / 2, box.height / 2, box.width, view->hint,
                   TEXT_CENTRE | TEXT_FAINT);
}

static GtkWidget *
framed_scroller_new (GtkWidget *child, int height)
{
  GtkWidget *scroller = scroller_new (child);

  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (scroller), GTK_POLICY_AUTOMATIC,
                                  GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_shadow_type (GTK_SCROLLED_WINDOW (scroller), GTK_SHADOW_IN);
  gtk_widget_set_size_request (scroller, -1, height);
  return scroller;
}

GtkWidget *
results_view_new (const char *hint)
{
  ResultsView *view = g_new0 (ResultsView, 1);
  GtkWidget *column = column_new (GAP);
  GtkWidget *notes = g_object_new (GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE,
                                   "wrap-mode", GTK_WRAP_WORD_CHAR, "left-margin", GAP,
                                   "right-margin", GAP, "pixels-above-lines", 2, NULL);

  view->hint = hint;
  view->canvas = pack_stretched (column, host_canvas_new (draw, view));
  view->table = GTK_TREE_VIEW (gtk_tree_view_new ());
  view->notes = gtk_text_view_get_buffer (GTK_TEXT_VIEW (notes));
  gtk_widget_set_size_request (view->canvas, 560, 280);
  gtk_tree_view_set_enable_search (view->table, FALSE);
  pack (column, framed_scroller_new (GTK_WIDGET (view->table), TABLE_HEIGHT));
  pack (column, framed_scroller_new (notes, NOTES_HEIGHT));
  g_object_set_data_full (G_OBJECT (column), "view", view, g_free);
  return column;
}

static void
add_column (GtkTreeView *view, int index, const char *heading, gboolean figures)
{
  GtkCellRenderer *cell = gtk_cell_renderer_text_new ();
  GtkTreeViewColumn *column =
      gtk_tree_view_column_new_with_attributes (heading, cell, "text", index, NULL);

  g_object_set (cell, "xalign", figures ? 1.0 : 0.0, "xpad", GAP, NULL);
  gtk_tree_view_column_set_alignment (column, figures ? 1 : 0);
  gtk_tree_view_append_column (view, column);
}

static void
show_table (GtkTreeView *view, const Table *table)
{
  char **headings = table->rows->pdata[0];
  int count = (int) g_strv_length (headings);
  g_autofree GType *types = g_new (GType, count);
  GtkTreeIter row;

  while (gtk_tree_view_get_column (view, 0) != NULL)
    gtk_tree_view_remove_column (view, gtk_tree_view_get_column (view, 0));
  for (int x = 0; x < count; x++)
    types[x] = G_TYPE_STRING;

  GtkListStore *store = gtk_list_store_newv (count, types);

  for (guint y = 1; y < table->rows->len; y++)
    {
      gtk_list_store_append (store, &row);
      for (int x = 0; x < count; x++)
        gtk_list_store_set (store, &row, x, ((char **) table->rows->pdata[y])[x], -1);
    }
  gtk_tree_view_set_model (view, GTK_TREE_MODEL (store));
  g_object_unref (store);
  for (int x = 0; x < count; x++)
    add_column (view, x, headings[x], x >= (int) table->n_labels && x < count - 1);
}

void
results_view_show (GtkWidget *widget, const Results *results)
{
  ResultsView *view = g_object_get_data (G_OBJECT (widget), "view");
  g_autoptr (Table) devices = table_of_devices (results), blocks = table_of_blocks (results);
  g_auto (GStrv) notes = caveats_for_tables (results);
  g_autofree char *text = g_strjoinv ("\n", notes);

  view->results = results;
  show_table (view->table, blocks != NULL ? blocks : devices);
  gtk_text_buffer_set_text (view->notes, text, -1);
  gtk_widget_queue_draw (view->canvas);
}
