/* Preloaded, it makes libheif seem to have no encoder. Debian 12's has them built in. */
#include <libheif/heif.h>

int
heif_have_encoder_for_format (enum heif_compression_format format)
{
  return 0;
}
