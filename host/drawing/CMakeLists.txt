find_path(SINEW_STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)

sinew_layer(sinew_drawing SOURCES canvas.cpp palette.cpp picture.cpp USES sinew_core)
target_include_directories(sinew_drawing SYSTEM PRIVATE ${SINEW_STB_INCLUDE_DIR})
