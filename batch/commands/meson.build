batch_sources += files(
  'bench.c',
  'cards.c',
  'devices.c',
  'filters.c',
  'selftest.c',
  'sheet.c',
  'stats.c',
)
