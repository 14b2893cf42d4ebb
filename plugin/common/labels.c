#include "config.h"

#include "labels.h"

#include <glib/gi18n-lib.h>

char *
label_plain (const char *label)
{
  /* Chinese and Japanese labels add their mnemonic in brackets: "油彩(_O)". */
  g_autoptr (GRegex) mnemonic = g_regex_new ("\\(_.\\)|_", 0, 0, NULL);

  return g_regex_replace_literal (mnemonic, label, -1, 0, "", 0, NULL);
}

char *
label_for_menu (const char *label)
{
  /* TRANSLATORS: a menu entry that opens a dialog, ending as GIMP's own do. */
  return g_strdup_printf (_ ("%s..."), label);
}
