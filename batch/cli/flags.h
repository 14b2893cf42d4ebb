/* The one table of flags, which the parser, --help, the man page and completion all read. */
#pragma once

#include "cli/commands.h"

typedef struct BatchFlag BatchFlag;
struct BatchFlag
{
  const char *name;
  const char *letter;
  const char *value; /* what help calls the value; NULL for a switch */
  const char *help;
  BatchTakes group; /* 0 for a flag of every command */
  gboolean (*read) (const BatchFlag *flag, const char *value, BatchOptions *options,
                    GError **error);
  gsize offset;
  guint maximum;
};

/* Ends with an entry that has no help. */
extern const BatchFlag batch_flags[];

/* The word may carry "=VALUE". */
const BatchFlag *batch_flag_find (const char *word);
/* As typed, with a word for the value: "--jobs N". */
char *batch_flag_get_term (const BatchFlag *flag);
