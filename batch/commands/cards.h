/* The graphics cards that the kernel sees, whether or not a driver offers them to us. */
#pragma once

#include "io/message.h"

typedef struct
{
  char *address;
  const char *maker;
  char *driver; /* the kernel's, or NULL */
  char *advice; /* what to do if Linseed cannot use the card */
} BatchCard;

/* Returns an array of BatchCard: those by AMD, Intel and NVIDIA on the PCI bus, by address. root is
 * the folder that holds sys/ and dev/. */
GArray *batch_cards_find (const char *root);
