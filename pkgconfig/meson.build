# How hosts find the library: the headers, a pkg-config file for each, and a CMake package.
pkgconfig = import('pkgconfig')
version = meson.project_version()

packages = {
  'tdafeat': [
    'core', 'embed', 'suggest', 'rips', 'sublevel', 'descriptors', 'vectorize', 'distance',
    'features', 'monitor', 'topcap',
  ],
}
second_modules = ['preprocess', 'scores', 'study', 'classifier']
# Named as libraries: a Requires.private would fail on hosts that only have their run-time packages.
numerics_flags = ['-lopenblas', '-llapacke', '-lgsl']

pkgconfig.generate(libtdafeat, description: 'Topological features of time series')
headers_left_out = []
if have_baselines
  packages += {'tdafeat-baselines': second_modules}
  pkgconfig.generate(
    name: 'tdafeat-baselines',
    description: 'Baselines and scores for tdafeat',
    requires: 'tdafeat=' + version,
    libraries: ['-L${libdir}', '-ltdafeat-baselines'],
    libraries_private: numerics_flags,
  )
else
  foreach module : second_modules + 'baselines'
    headers_left_out += module + '.h'
  endforeach
endif

foreach package, modules : packages
  foreach module : modules
    pkgconfig.generate(
      name: 'tdafeat-' + module,
      description: 'The @0@ module of tdafeat'.format(module),
      requires: package + '=' + version,
    )
  endforeach
endforeach

install_subdir('../include/tdafeat', install_dir: get_option('includedir'),
               exclude_files: headers_left_out)

foreach name : ['tdafeat-config.cmake', 'tdafeat-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': version,
      'libdir_to_includedir': prefix_from['libdir'] / get_option('includedir'),
      'numerics_flags': ' '.join(numerics_flags),
    },
    install_dir: get_option('libdir') / 'cmake/tdafeat',
  )
endforeach

meson.add_install_script('refresh-linker-cache.sh')
