/* Where two labels in a window share a mnemonic, GTK only moves the focus between them. */
#include <linseed.h>
#include <string.h>

/* Preset, Device, Copy as Command, Preview, Before and after, Reset, Cancel and OK. */
#define TAKEN_IN_DIALOG "pemwbtco"
/* Recipe. */
#define TAKEN_IN_MENU "r"

static void
take_mnemonic (GString *taken, const char *label)
{
  const char *mark = strchr (label, '_');

  if (mark == NULL || strchr (taken->str, g_ascii_tolower (mark[1])) != NULL)
    g_test_fail_printf ("\"%s\" needs a mnemonic that is not one of %s", label, taken->str);
  else
    g_string_append_c (taken, g_ascii_tolower (mark[1]));
}

static void
test_mnemonics (void)
{
  g_autoptr (GString) menu = g_string_new (TAKEN_IN_MENU);
  const LinseedFilter *filter;
  const LinseedSetting *setting;

  for (guint f = 0; (filter = linseed_filter_at (f)) != NULL; f++)
    {
      g_autoptr (GString) dialog = g_string_new (TAKEN_IN_DIALOG);

      take_mnemonic (menu, linseed_filter_get_label (filter));
      for (guint i = 0; (setting = linseed_filter_setting_at (filter, i)) != NULL; i++)
        take_mnemonic (dialog, linseed_setting_get_label (setting));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/labels/each-has-a-mnemonic-of-its-own", test_mnemonics);
  return g_test_run ();
}
