sinew_test(drawing_tests SOURCES drawing_test.cpp USES sinew_drawing)
