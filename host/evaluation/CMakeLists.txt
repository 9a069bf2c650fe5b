sinew_layer(sinew_evaluation
    SOURCES comparison_page.cpp comparison_plot.cpp csv_text.cpp heat_map.cpp measures.cpp rig_search.cpp
            rigged_model.cpp rignet.cpp text_file.cpp weight_tables.cpp
    USES sinew_io sinew_transfer sinew_drawing)
set_target_properties(sinew_evaluation PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
