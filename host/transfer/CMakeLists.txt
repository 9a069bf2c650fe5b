sinew_layer(sinew_transfer
    SOURCES counterparts.cpp inpainting.cpp sparse_entries.cpp weight_rows.cpp weight_transfer.cpp
    USES sinew_binding)
set_target_properties(sinew_transfer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
