sinew_test(skeleton_test USES sinew_skeleton sinew_datasets)
target_compile_definitions(skeleton_test PRIVATE SINEW_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
