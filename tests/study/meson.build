if have_baselines
  program = executable('test_classifier', 'test_classifier.c',
                       dependencies: [test_deps, tdafeat_baselines_internal_dep])
  test('classifier', program, suite: 'study')
endif
