plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c', 'rival.c'),
  dependencies: host_dep,
  install: true,
  install_dir: install_folders['gimp3'] / 'linseed',
)
