/* Slurm's daemons listen on the address that the machine's name has. With this library preloaded,
 * that is the loopback address on any machine. */
#include <stdio.h>
#include <unistd.h>

int
gethostname (char *name, size_t len)
{
  snprintf (name, len, "localhost");
  return 0;
}
