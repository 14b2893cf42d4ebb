batch_sources += files(
  'grid.c',
  'pixels.c',
  'printer.c',
  'row.c',
)
