if not have_baselines
  subdir_done()
endif
foreach name : ['families', 'netf', 'stl']
  program = executable('test_' + name, 'test_' + name + '.c',
                       dependencies: [test_deps, tdafeat_baselines_internal_dep])
  test('baselines_' + name, program, suite: 'baselines')
endforeach
