# Copies SOURCE to OUTPUT with the text RIGHT replaced by WRONG.
file(READ ${SOURCE} text)
string(FIND "${text}" "${RIGHT}" place)
if(place EQUAL -1)
    message(FATAL_ERROR "${SOURCE} no longer holds \"${RIGHT}\": update tests/cuda/CMakeLists.txt")
endif()
string(REPLACE "${RIGHT}" "${WRONG}" text "${text}")
file(WRITE ${OUTPUT} "${text}")
