/* What the shells' completion scripts ask the command. */
#pragma once

#include "tasks/options.h"

/* words are those after "linseed", up to the one being typed. Prints a line for each word that
 * could stand there, with a tab and its description, and ":files" if a file's name could too. */
BatchExit batch_complete (const char *const *words);
