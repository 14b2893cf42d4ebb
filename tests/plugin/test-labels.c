/* Where two labels in a window share a mnemonic, GTK only moves the focus between them. The labels
 * are those of the environment's language. */
#include "config.h"

#include <glib/gi18n-lib.h>
#include <linseed.h>
#include <locale.h>

static const char *const in_every_dialog[] = {
  "_Preset", "D_evice", "Copy as Co_mmand",  "Previe_w", "_Before and after", "Rese_t",
  "_Cancel", "_OK",     "Compare Timi_ngs…",
};
static const char *const in_timing_dialog[] = {
  "Filt_er", "In GI_MP, beside its nearest filter", "Vie_w", "Ex_port…", "_Open as Image", "_Close",
  "S_tart",
};
static const char *const in_menu[] = { "_Recipe", "_Compare Timings", "St_atistics" };

/* taken has the labels by their mnemonics. */
static void
take_mnemonic (GHashTable *taken, const char *label)
{
  const char *mark = strchr (label, '_');
  gpointer key =
      GUINT_TO_POINTER (mark != NULL ? g_unichar_tolower (g_utf8_get_char (mark + 1)) : 0);
  const char *rival = g_hash_table_lookup (taken, key);

  if (mark == NULL || rival != NULL)
    {
      g_test_message ("\"%s\" needs a mnemonic of its own, not that of \"%s\"", label,
                      rival != NULL ? rival : "");
      g_test_fail ();
    }
  g_hash_table_insert (taken, key, (gpointer) label);
}

static GHashTable *
window_new (const char *const *labels, gsize count)
{
  GHashTable *taken = g_hash_table_new (NULL, NULL);

  for (gsize i = 0; i < count; i++)
    take_mnemonic (taken, _ (labels[i]));
  return taken;
}

static void
test_mnemonics (void)
{
  g_autoptr (GHashTable) menu = window_new (in_menu, G_N_ELEMENTS (in_menu));
  const LinseedFilter *filter;
  const LinseedSetting *setting;

  for (guint f = 0; (filter = linseed_filter_at (f)) != NULL; f++)
    {
      g_autoptr (GHashTable) dialog = window_new (in_every_dialog, G_N_ELEMENTS (in_every_dialog));
      g_autoptr (GHashTable) timing =
          window_new (in_timing_dialog, G_N_ELEMENTS (in_timing_dialog));

      take_mnemonic (menu, linseed_filter_get_label (filter));
      for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
        {
          take_mnemonic (dialog, linseed_setting_get_label (setting));
          take_mnemonic (timing, linseed_setting_get_label (setting));
        }
    }
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/labels/each-has-a-mnemonic-of-its-own", test_mnemonics);
  return g_test_run ();
}
