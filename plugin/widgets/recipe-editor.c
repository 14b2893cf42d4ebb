#include "config.h"

#include "plugin/widgets/recipe-editor.h"

#include "plugin/common/arguments.h"

#include <glib/gi18n-lib.h>

#define TEXT_HEIGHT 84

typedef struct
{
  Editing *editing;
  MistakeFunc mistaken;

  Editing steps_editing; /* the same recipe, with changes passing through here */
  GtkTextBuffer *text;
  GtkWidget *steps;
} Editor;

static void
list_steps (Editor *editor)
{
  const LinseedFilter *filter;

  editor->steps_editing.recipe = editor->editing->recipe;
  for (guint step = 0; (filter = linseed_recipe_filter_at (editor->editing->recipe, step)); step++)
    {
      g_autofree char *name = label_plain (linseed_filter_get_label (filter));
      /* TRANSLATORS: a step's number and its filter. */
      g_autofree char *title = g_strdup_printf (_ ("%u. %s"), step + 1, name);
      GtkWidget *frame = pack (editor->steps, gimp_frame_new (title));

      gtk_container_add (GTK_CONTAINER (frame), settings_panel_new (&editor->steps_editing, step));
    }
  gtk_widget_show_all (editor->steps);
}

static void
on_typed (GtkTextBuffer *buffer, Editor *editor)
{
  Editing *editing = editor->editing;
  g_autofree char *text = NULL;
  g_object_get (buffer, "text", &text, NULL);

  g_autoptr (GError) error = NULL;
  LinseedRecipe *recipe = linseed_recipe_parse (text, &error);
  if (recipe == NULL)
    {
      /* A slider would write over what is being typed. */
      gtk_widget_set_sensitive (editor->steps, FALSE);
      editor->mistaken (error->message, editing->data);
      return;
    }

  remove_children (editor->steps);
  linseed_recipe_free (editing->recipe);
  editing->recipe = recipe;
  list_steps (editor);
  gtk_widget_set_sensitive (editor->steps, TRUE);
  editing->changed (editing->data);
}

static void
write_text (Editor *editor)
{
  g_autofree char *line = linseed_recipe_to_string (editor->editing->recipe);
  g_autoptr (GString) text = g_string_new (line);

  g_string_replace (text, " then ", "\nthen ", 0);
  g_signal_handlers_block_by_func (editor->text, on_typed, editor);
  gtk_text_buffer_set_text (editor->text, text->str, -1);
  g_signal_handlers_unblock_by_func (editor->text, on_typed, editor);
}

static void
on_step_changed (void *data)
{
  Editor *editor = data;

  write_text (editor);
  editor->editing->changed (editor->editing->data);
}

/* The list's first entry is its title. */
static void
on_filter_added (GtkComboBox *combo, Editor *editor)
{
  int entry = gtk_combo_box_get_active (combo);
  if (entry == 0)
    return;

  g_autofree char *text = NULL;
  g_object_get (editor->text, "text", &text, NULL);
  g_autofree char *longer =
      g_strconcat (text, *g_strstrip (text) != '\0' ? "\nthen " : "",
                   linseed_filter_get_name (linseed_filter_at (entry - 1)), NULL);

  gtk_text_buffer_set_text (editor->text, longer, -1);
  gtk_combo_box_set_active (combo, 0);
}

static GtkWidget *
filter_list_new (Editor *editor)
{
  GtkWidget *combo = combo_new (_ ("Add a step at the end. To remove one, delete it in the text."));
  const LinseedFilter *filter;

  gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (combo), _ ("Add a filter"));
  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    {
      g_autofree char *name = label_plain (linseed_filter_get_label (filter));
      gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (combo), name);
    }
  gtk_combo_box_set_active (GTK_COMBO_BOX (combo), 0);
  g_signal_connect (combo, "changed", G_CALLBACK (on_filter_added), editor);
  return combo;
}

static GtkWidget *
text_field_new (Editor *editor)
{
  GtkWidget *view =
      g_object_new (GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE,
                    "left-margin", GAP, "right-margin", GAP, "pixels-above-lines", 2, NULL);
  gtk_widget_set_tooltip_text (view, _ ("Filters and their settings, joined by “then” as on the "
                                        "command line"));
  editor->text = gtk_text_view_get_buffer (GTK_TEXT_VIEW (view));
  g_signal_connect (editor->text, "changed", G_CALLBACK (on_typed), editor);

  GtkWidget *field = scroller_new (view);
  gtk_scrolled_window_set_shadow_type (GTK_SCROLLED_WINDOW (field), GTK_SHADOW_IN);
  /* The text wraps, so no bar shows. With GTK_POLICY_NEVER a long line would widen the field. */
  g_object_set (field, "hscrollbar-policy", GTK_POLICY_AUTOMATIC, NULL);
  gtk_widget_set_size_request (field, -1, TEXT_HEIGHT);
  return field;
}

GtkWidget *
recipe_editor_new (Editing *editing, MistakeFunc mistaken)
{
  Editor *editor = g_new (Editor, 1);
  *editor = (Editor){ editing, mistaken, *editing, .steps = column_new (WIDE_GAP) };
  editor->steps_editing.changed = on_step_changed;
  editor->steps_editing.data = editor;

  GtkWidget *column = column_new (GAP);
  g_object_set_data_full (G_OBJECT (column), "editor", editor, g_free);
  pack (column, text_field_new (editor));
  pack (column, filter_list_new (editor));
  pack_stretched (column, column_scroller_new (editor->steps));

  write_text (editor);
  list_steps (editor);
  return column;
}
