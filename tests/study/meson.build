if not have_baselines
  subdir_done()
endif
foreach name : ['classifier', 'preprocess', 'scores', 'study']
  program = executable('test_' + name, 'test_' + name + '.c',
                       dependencies: [stream_test_deps, tdafeat_baselines_internal_dep])
  test('study_' + name, program, suite: 'study')
endforeach
