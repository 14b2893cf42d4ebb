batch_sources += files(
  'bench.c',
  'cards.c',
  'devices.c',
  'filters.c',
  'selftest.c',
  'stats.c',
)
