/* write-manual TEMPLATE prints the man page: the template with each @NAME@ line replaced by what
 * the option tables and the filters' descriptors say. It runs during the build, in English. */
#include "cli/flags.h"
#include "commands/filters.h"

#include <stdio.h>

/* Prints text so that roff shows it as it is. */
static void
print_text (const char *before, const char *text, const char *after)
{
  fputs (before, stdout);
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      if (c == '-')
        fputs ("\\-", stdout);
      else if (c == '\\' || c >= 0x80)
        printf ("\\[u%04X]", c);
      else
        putchar ((int) c);
    }
  puts (after);
}

static void
print_row (const char *term, const char *text)
{
  print_text (".TP\n\\fB", term, "\\fR");
  print_text ("\\&", text, ".");
}

static void
print_synopsis (void)
{
  for (const BatchCommand *command = batch_commands; command->help != NULL; command++)
    print_text (".SY linseed\n", command->usage, "\n.YS");
}

static void
print_commands (void)
{
  for (const BatchCommand *command = batch_commands; command->help != NULL; command++)
    print_row (command->name != NULL ? command->name : "FILTER", command->help);
}

static void
print_filters (void)
{
  const LinseedFilter *filter;
  const LinseedSetting *setting;

  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    {
      print_text (".SS ", linseed_filter_get_name (filter), "");
      print_text ("\\&", linseed_filter_get_help (filter), ".");
      for (guint j = 0; (setting = linseed_filter_setting_at (filter, j)) != NULL; j++)
        {
          g_autofree char *term = batch_setting_get_term (setting);
          g_autofree char *details = batch_setting_get_details (setting);
          g_autofree char *text =
              g_strjoin (" ", linseed_setting_get_help (setting), details, NULL);
          print_row (term, text);
        }
    }
}

static void
print_flags (void)
{
  for (const BatchFlag *flag = batch_flags; flag->help != NULL; flag++)
    {
      g_autofree char *term = batch_flag_get_term (flag);
      print_row (term, flag->help);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *template = NULL;

  g_return_val_if_fail (argc == 2, BATCH_EXIT_USAGE);
  if (!g_file_get_contents (argv[1], &template, NULL, &error))
    return (int) batch_complain (error);

  g_auto (GStrv) lines = g_strsplit (g_strchomp (template), "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    {
      if (g_str_equal (*line, "@TITLE@"))
        printf (".TH LINSEED 1 \"\" \"Linseed %s\" \"User Commands\"\n", linseed_version ());
      else if (g_str_equal (*line, "@SYNOPSIS@"))
        print_synopsis ();
      else if (g_str_equal (*line, "@COMMANDS@"))
        print_commands ();
      else if (g_str_equal (*line, "@FILTERS@"))
        print_filters ();
      else if (g_str_equal (*line, "@FLAGS@"))
        print_flags ();
      else
        puts (*line);
    }
  return BATCH_EXIT_DONE;
}
