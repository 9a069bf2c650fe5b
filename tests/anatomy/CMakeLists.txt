sinew_test(anatomy_test SOURCES fitting_test.cpp lines_test.cpp recognition_test.cpp USES sinew_anatomy sinew_datasets)
