/* Filters and settings in words, from their descriptors. */
#pragma once

#include "commands/commands.h"

/* A term and its explanation, in two columns. */
void batch_describe_row (const char *term, const char *text);
void batch_describe_filter (const LinseedFilter *filter);

/* As typed, with a word for the value: "--radius SIZE". */
char *batch_setting_get_term (const LinseedSetting *setting);
/* The range and the default, in brackets. */
char *batch_setting_get_details (const LinseedSetting *setting);
