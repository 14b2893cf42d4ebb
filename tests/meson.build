# The tests that drive the programs need the distribution's numpy, scipy and pytest.
python = find_program('/usr/bin/python3', 'python3')
pytest = ['-m', 'pytest', '-q', '-rs', '-p', 'no:cacheprovider']
test_environment = {
  'LINSEED_BUILD': meson.project_build_root(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

subdir('engine')
subdir('gpu')
subdir('batch')
subdir('plugin')
