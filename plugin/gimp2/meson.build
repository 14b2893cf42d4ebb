# Direct tile access needs symbols that libgimp exports but does not promise.
tiles = 'direct-tiles.c'
foreach symbol : ['_writechannel', 'gimp_read_expect_msg', 'gp_tile_req_write']
  if not cc.has_function(symbol, dependencies: sdk)
    tiles = '../host/no-direct-tiles.c'
  endif
endforeach

plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c', tiles),
  c_args: '-DGEGL_OPERATIONS_FOLDER="@0@"'.format(gegl_dep.get_variable('pluginsdir')),
  dependencies: host_dep,
  install: true,
  install_dir: install_folders['gimp2'] / 'linseed',
)
