batch_sources += files(
  'grid.c',
  'printer.c',
  'row.c',
)
