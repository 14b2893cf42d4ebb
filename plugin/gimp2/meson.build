plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c', 'tiles.c'),
  dependencies: host_dep,
  install: true,
  install_dir: install_folders['gimp2'] / 'linseed',
)
