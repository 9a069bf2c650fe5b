find_path(SINEW_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(SINEW_XXHASH_LIBRARY xxhash REQUIRED)

sinew_layer(sinew_farm
    USES sinew_tools
    PRIVATE nlohmann_json::nlohmann_json ${SINEW_XXHASH_LIBRARY})
target_include_directories(sinew_farm SYSTEM PRIVATE ${SINEW_XXHASH_INCLUDE_DIR})
