/* How much memory there is. */
#pragma once

#include <glib.h>

/* The least of the machine's memory and the limits of this process, its container and its Slurm
 * job, in bytes. root is the folder that holds proc/ and sys/. */
guint64 batch_memory_find_limit (const char *root);
