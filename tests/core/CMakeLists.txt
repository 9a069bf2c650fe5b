sinew_test(core_test USES sinew_surface)
