batch_sources += files(
  'commands.c',
  'complete.c',
  'describe.c',
  'flags.c',
  'help.c',
  'parse.c',
)
