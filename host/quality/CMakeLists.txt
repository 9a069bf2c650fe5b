find_path(SINEW_STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)

sinew_layer(sinew_quality USES sinew_skeleton PRIVATE Eigen3::Eigen)
target_include_directories(sinew_quality SYSTEM PRIVATE ${SINEW_STB_INCLUDE_DIR})
