batch_sources += files(
  'commands.c',
  'complete.c',
  'flags.c',
  'help.c',
  'parse.c',
)
