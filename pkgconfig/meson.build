pkgconfig = import('pkgconfig')

first_modules = [
  'core', 'embed', 'suggest', 'rips', 'descriptors', 'features', 'monitor', 'topcap',
]
second_modules = ['baselines', 'preprocess', 'scores', 'study', 'classifier']

pkgconfig.generate(libtdafeat, description: 'Topological features of time series')
packages = {'tdafeat': first_modules}
left_out = []
if is_variable('libtdafeat_baselines')
  pkgconfig.generate(libtdafeat_baselines, libraries: libtdafeat,
                     description: 'Baselines and scores for tdafeat')
  packages += {'tdafeat-baselines': ['preprocess', 'scores', 'study', 'classifier']}
else
  foreach module : second_modules
    left_out += module + '.h'
  endforeach
endif

foreach package, modules : packages
  foreach module : modules
    pkgconfig.generate(
      name: 'tdafeat-' + module,
      description: 'The @0@ module of tdafeat'.format(module),
      requires: '@0@ = @1@'.format(package, meson.project_version()),
    )
  endforeach
endforeach

install_subdir('../include/tdafeat', install_dir: get_option('includedir'), exclude_files: left_out)
meson.add_install_script('refresh-linker-cache.sh')
