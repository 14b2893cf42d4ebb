#include "metadata/hidden-pictures.h"

enum
{
  MIN_ENCODED_RUN = 200,
  /* Encoders break their lines at 60 characters or more; few words are as long as this. */
  MIN_ENCODED_LINE = 40,
  /* A rule of dashes is no code. */
  MIN_ENCODED_VARIETY = 8,

  /* Roughly the bits that a character outside any word can carry. */
  SYMBOL_BITS = 1,
  DIGIT_BITS = 3,
  LETTER_BITS = 6,
  /* More than it can carry: no text has these, and data always does. */
  CONTROL_BITS = 64,
  /* The bits that each letter of a word excuses, since settings and prompts are full of numbers. */
  WORD_BITS = 8,
  MAX_WORD_LETTERS = 32,
  MAX_CONSONANTS = 4, /* in a row */
};

/* A character as JSON or XML escapes it, or 0. */
static gunichar
take_escape (const BatchBytes *text, gsize *at)
{
  gboolean is_json = batch_bytes_have (text, *at, "\\u");
  char digits[10] = { 0 }, *end;

  if (!is_json && !batch_bytes_have (text, *at, "&#"))
    return 0;
  memcpy (digits, text->data + *at + 2, MIN (text->size - *at - 2, is_json ? 4 : 9));

  gboolean has_x = !is_json && digits[0] == 'x';
  guint64 number = g_ascii_strtoull (digits + has_x, &end, is_json || has_x ? 16 : 10);

  if (number == 0 || number > 0x10ffff || (is_json ? end != digits + 4 : *end != ';'))
    return 0;
  *at += 2 + (end - digits) + !is_json;
  return (gunichar) number;
}

/* A byte that is not UTF-8 stands for itself. */
static gunichar
take_character (const BatchBytes *text, gsize *at)
{
  const char *start = (const char *) text->data + *at;
  gunichar character = take_escape (text, at);

  if (character != 0)
    return character;
  character = g_utf8_get_char_validated (start, (gssize) (text->size - *at));
  if (!g_unichar_validate (character))
    return text->data[(*at)++];
  *at += g_utf8_next_char (start) - start;
  return character;
}

static gboolean
has_signature (const BatchBytes *bytes, gsize at)
{
  switch (bytes->data[at])
    {
    case 0xd8:
      /* Some cameras disguise a JPEG by its first byte. */
      return batch_bytes_have (bytes, at, "\xd8\xff\xdb")
             || batch_bytes_have (bytes, at, "\xd8\xff\xc4")
             || batch_bytes_have (bytes, at, "\xd8\xff\xc0")
             || batch_bytes_have (bytes, at, "\xd8\xff\xe0")
             || batch_bytes_have (bytes, at, "\xd8\xff\xe1")
             || batch_bytes_have (bytes, at, "\xd8\xff\xee");
    case 0x89:
      return batch_bytes_have (bytes, at, "\x89PNG\r\n");
    case 'R':
      return batch_bytes_have (bytes, at, "RIFF") && batch_bytes_have (bytes, at + 8, "WEBPVP8");
    default:
      return FALSE;
    }
}

static gboolean
has_encoded_run (const BatchBytes *bytes)
{
  gsize run = 0, line = 0, variety = 0;
  gsize run_number = 1, last_seen[128] = { 0 };

  for (gsize at = 0; at < bytes->size;)
    {
      gunichar character = take_character (bytes, &at);
      guint8 byte = MIN (character, 0x80);

      /* The zeros of UTF-16 do not count. */
      if (byte == 0)
        continue;
      if (g_ascii_isalnum (byte) || strchr ("+/=%-_\\", byte) != NULL)
        {
          variety += last_seen[byte] != run_number;
          last_seen[byte] = run_number;
          line++;
          if (++run >= MIN_ENCODED_RUN && variety >= MIN_ENCODED_VARIETY)
            return TRUE;
          continue;
        }
      if (!g_ascii_isspace (byte) || (line > 0 && line < MIN_ENCODED_LINE))
        {
          run = variety = 0;
          run_number++;
        }
      line = 0;
    }
  return FALSE;
}

static gboolean
is_control (gunichar character)
{
  /* UTF-16 has zeros, and Japanese text may have escapes. */
  return character < ' ' && !g_ascii_isspace (character) && character != 0 && character != '\033';
}

/* Takes ASCII letters as far as one word could go, in camel case too, and returns their bits. */
static int
take_letters (const BatchBytes *text, gsize *at, gboolean may_be_word)
{
  int letters = 0, vowels = 0, consonants = 0, repeats = 0;
  char last = 0;

  for (; *at < text->size && letters <= MAX_WORD_LETTERS; (*at)++)
    {
      char letter = (char) text->data[*at];

      if (letter == 0)
        continue;
      if (!g_ascii_isalpha (letter)
          || (g_ascii_isupper (letter) ? g_ascii_islower (last)
                                       : letters > 1 && g_ascii_isupper (last)))
        break;
      consonants = strchr ("aeiouy", g_ascii_tolower (letter)) != NULL ? 0 : consonants + 1;
      may_be_word &= consonants <= MAX_CONSONANTS;
      vowels += consonants == 0;
      repeats += letter == last;
      letters++;
      last = letter;
    }
  if (!may_be_word || vowels == 0 || letters > MAX_WORD_LETTERS)
    return LETTER_BITS * (letters - repeats);
  return letters > 2 ? -WORD_BITS * (letters - repeats) : 0;
}

/* Any other script counts as words. In an older encoding it shows as bytes past ASCII in a row. */
static int
count_bits (gunichar character, guint high_bytes)
{
  if (character > 0xff)
    return -WORD_BITS;
  if (character > 0x7f)
    return high_bytes > 2 ? -WORD_BITS / 2 : 0;
  if (is_control (character))
    return CONTROL_BITS;
  return g_ascii_isalpha (character)   ? LETTER_BITS
         : g_ascii_isdigit (character) ? DIGIT_BITS
         : g_ascii_ispunct (character) ? SYMBOL_BITS
                                       : 0;
}

/* Whether no stretch of the text has room for a large block between its words. It asks what the
 * text is, not how data could be encoded, so an unknown encoding fails too. */
static gboolean
reads_as_words (const BatchBytes *text)
{
  gboolean is_code = FALSE; /* since a digit, among letters and digits */
  gboolean is_jis = FALSE;  /* ISO 2022 spells Japanese in ASCII's bytes */
  guint high_bytes = 0;
  gunichar last = 0;
  int bits = 0;

  for (gsize at = 0; at < text->size && bits <= 8 * BATCH_MAX_OPAQUE_BYTES; bits = MAX (bits, 0))
    {
      guint8 byte = text->data[at];

      is_jis = batch_bytes_have (text, at, "\033$B") || (is_jis && g_ascii_isgraph (byte));
      /* Shift JIS and Big5 end some characters with a byte of ASCII. */
      if (byte == 0 || is_jis || (high_bytes > 0 && byte >= '@' && byte < 0x7f && byte != '\\'))
        {
          at++;
          bits -= is_jis ? WORD_BITS / 2 : 0;
          high_bytes = 0;
        }
      else if (g_ascii_isalpha (byte))
        {
          bits += take_letters (text, &at, !is_code);
          last = byte;
        }
      else
        {
          gunichar character = take_character (text, &at);

          high_bytes = character > 0x7f && character <= 0xff ? high_bytes + 1 : 0;
          is_code = character >= '0' && character <= '9';
          /* A repeat carries nothing. Past ASCII it is the first byte that kana share. */
          bits += character != last  ? count_bits (character, high_bytes)
                  : character > 0x7f ? -WORD_BITS
                                     : 0;
          last = character;
        }
    }
  return bits <= 8 * BATCH_MAX_OPAQUE_BYTES;
}

/* UTF-8, or ASCII as UTF-16. */
static gboolean
is_plain_text (const BatchBytes *bytes)
{
  gboolean is_ascii = TRUE;

  for (gsize at = 0; at < bytes->size; at++)
    {
      if (is_control (bytes->data[at]))
        return FALSE;
      is_ascii &= bytes->data[at] < 0x80;
    }
  return is_ascii || g_utf8_validate_len ((const char *) bytes->data, bytes->size, NULL);
}

static gboolean
has_known_picture (const BatchBytes *bytes)
{
  for (gsize at = 0; at < bytes->size; at++)
    if (has_signature (bytes, at))
      return TRUE;
  return has_encoded_run (bytes);
}

gboolean
batch_bytes_hold_picture (BatchBytes bytes)
{
  return has_known_picture (&bytes) || (is_plain_text (&bytes) && !reads_as_words (&bytes));
}

static gsize
measure_without_padding (const BatchBytes *bytes)
{
  gsize size = bytes->size;

  while (size > 0 && bytes->data[size - 1] == 0)
    size--;
  return size;
}

gboolean
batch_text_is_opaque (BatchBytes text)
{
  gsize size = measure_without_padding (&text), controls = 0;

  /* A tenth of compressed data is control characters. */
  for (gsize at = 0; at < size; at++)
    controls += is_control (text.data[at]);
  return has_known_picture (&text)
         || (size > BATCH_MAX_OPAQUE_BYTES && (controls > size / 50 || !reads_as_words (&text)));
}

gboolean
batch_block_is_opaque (BatchBytes block)
{
  gsize size = measure_without_padding (&block);

  return batch_text_is_opaque (block)
         || (size > BATCH_MAX_OPAQUE_BYTES
             && !g_utf8_validate_len ((const char *) block.data, size, NULL));
}
