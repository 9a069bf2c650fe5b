find_package(Threads REQUIRED)
sinew_layer(sinew_tools USES sinew::sinew sinew_files Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
