sinew_test(clips_tests SOURCES clips_test.cpp USES sinew_io)
