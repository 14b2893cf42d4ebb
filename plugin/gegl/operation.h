/* The GEGL operation linseed:FILTER, which GIMP 3 keeps editable as a layer effect. */
#pragma once

#include <linseed.h>

/* Does nothing if GEGL knows the operation already. */
void operation_register (const LinseedFilter *filter);
