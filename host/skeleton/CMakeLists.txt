sinew_layer(sinew_skeleton USES sinew_face)

# The checksum makes the compiler's command, and so any cache of its output, depend on the model.
set(model ${CMAKE_CURRENT_SOURCE_DIR}/label/anatomy.model)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
file(SHA1 ${model} checksum)
target_sources(sinew_skeleton PRIVATE label/model_bytes.c)
set_source_files_properties(label/model_bytes.c PROPERTIES
    COMPILE_DEFINITIONS "SINEW_MODEL=\"${model}\";SINEW_MODEL_SHA1=${checksum}")
