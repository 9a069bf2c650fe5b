add_test(NAME Names.AreUnique COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/names_test.py)
