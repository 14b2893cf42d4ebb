#include "report/text.h"

#include <math.h>

static int
count_columns (gunichar c)
{
  return g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
}

int
text_count_columns (const char *text)
{
  int columns = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    columns += count_columns (g_utf8_get_char (text));
  return columns;
}

gsize
text_fit (const char *text, int columns)
{
  const char *end = text;

  while (*end != '\0' && (columns -= count_columns (g_utf8_get_char (end))) >= 0)
    end = g_utf8_next_char (end);
  return end - text;
}

char *
format_number (double number)
{
  int decimals = number >= 100 || number == 0 ? 0
                 : number >= 10               ? 1
                 : number >= 1                ? 2
                 : number >= 0.1              ? 3
                                              : 4;

  return g_strdup_printf ("%.*f", decimals, number);
}

char *
format_figure (double number, gboolean is_estimate)
{
  /* An estimate has no more than three digits to give. */
  double unit = is_estimate && number >= 1000 ? pow (10, floor (log10 (number)) - 2) : 0;

  number = unit > 0 ? round (number / unit) * unit : number;

  g_autofree char *text = number >= 0 ? format_number (number) : NULL;

  return text == NULL ? g_strdup ("-") : g_strconcat (is_estimate ? "~" : "", text, NULL);
}
