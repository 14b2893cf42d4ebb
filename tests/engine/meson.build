formulas = static_library('formulas', 'filters/formulas.c', dependencies: linseed_private_dep)

later = []
foreach name : ['flow', 'media', 'median', 'surface-blur', 'sharpen', 'oilify']
  later += fs.is_file('filters/test-' + name + '.c') ? 'filters' / name : []
endforeach
foreach path : later + [
  'devices',
  'filters',
  'filters/accuracy',
  'filters/box',
  'filters/curves',
  'filters/focus',
  'filters/lines',
  'filters/noise',
  'filters/strokes',
  'floats',
  'jobs',
  'margin',
  'presets',
  'processors',
  'recipes',
  'stats',
  'timing',
]
  name = fs.name(path)
  test(
    name,
    executable(
      'test-' + name,
      fs.parent(path) / 'test-' + name + '.c',
      c_args: '-D_GNU_SOURCE',
      link_with: formulas,
      dependencies: linseed_private_dep,
    ),
    protocol: 'tap',
    suite: 'engine',
    timeout: 600,
  )
endforeach

executable('fingerprints', 'fingerprints.c', dependencies: linseed_private_dep)
