localhost_shim = shared_module(
  'localhost',
  'runs/localhost.c',
  # It goes into Slurm's daemons, which have no sanitizer.
  override_options: ['b_sanitize=none'],
  build_by_default: false,
)
no_encoders = shared_module(
  'no-encoders',
  'files/no-encoders.c',
  dependencies: dependency('libheif').partial_dependency(compile_args: true, includes: true),
  build_by_default: false,
)

foreach path : [
  'bench',
  'commands',
  'drivers',
  'files/corpus',
  'files/damage',
  'files/formats',
  'files/metadata',
  'files/text_grids',
  'filters',
  'gpus',
  'languages',
  'lines',
  'oilify',
  'runs/memory',
  'runs/runs',
  'runs/slurm',
  'stats',
]
  name = fs.name(path)
  test(
    name,
    python,
    args: pytest + [files(fs.parent(path) / 'test_' + name + '.py')],
    env: name == 'gpus' ? gpu_environment : test_environment,
    suite: 'batch',
    # Meson puts a library that a test depends on in its search path.
    depends: [linseed_command, catalogues, localhost_shim, no_encoders, broken_opencl, name == 'gpus' ? stand_in : []],
    timeout: 600,
  )
endforeach

test(
  'cards',
  executable('test-cards', 'test-cards.c', dependencies: batch_dep),
  protocol: 'tap',
  suite: 'batch',
)

# For tools/release-steps/fuzz.
if cc.has_argument('-fsanitize=fuzzer-no-link')
  foreach name : ['recipe', 'container', 'text-grid']
    executable(
      'fuzz-' + name,
      'fuzz' / name + '.c',
      dependencies: batch_dep,
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endforeach
endif
