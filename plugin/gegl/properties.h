/* An operation's properties. XCF files store their names, types and enum numbers. */
#pragma once

#include "plugin/common/arguments.h"

#include <glib-object.h>

/* owner is the name of the operation's type. */
GParamSpec *property_new (const Argument *argument, const char *owner);

double property_read (const Argument *argument, const GValue *value);
void property_write (const Argument *argument, double number, GValue *value);
