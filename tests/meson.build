cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

test_deps = [cmocka, tdafeat_internal_dep]
test_deps += declare_dependency(
  link_with: static_library(
    'support',
    'support/support.c',
    c_args: '-DSHARED_DIR="@0@"'.format(meson.project_source_root() / '..' / 'shared'),
    dependencies: test_deps,
  ),
  include_directories: include_directories('.'),
)

foreach module : [
  'core', 'embed', 'rips', 'descriptors', 'features', 'monitor', 'topcap', 'baselines', 'study',
]
  subdir(module)
endforeach
subdir('cli')
