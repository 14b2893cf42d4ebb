batch_sources += files(
  'bench.c',
  'cards.c',
  'devices.c',
  'listing.c',
  'selftest.c',
  'stats.c',
)
