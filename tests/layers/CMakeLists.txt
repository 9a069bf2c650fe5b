add_test(NAME Layers.PointDownward COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
