stream_test_deps = test_deps + declare_dependency(
  link_with: static_library('stream-support', 'host.c', 'recipe.c', 'trials.c', dependencies: test_deps),
  compile_args: '-DSTATES_DIR="@0@"'.format(meson.current_source_dir() / 'states'),
)

foreach name : ['prepare', 'batch', 'stream', 'state', 'soak']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: stream_test_deps),
    suite: 'features',
  )
endforeach

if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  foreach trial : ['restore', 'calls']
    executable(
      'fuzz_' + trial,
      'fuzz.c',
      c_args: '-DTRIAL=try_' + trial,
      dependencies: stream_test_deps,
      link_args: '-fsanitize=fuzzer',
    )
  endforeach
endif
