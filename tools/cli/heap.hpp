#pragma once

#include <filesystem>

namespace sinew::cli {

/// Tunes malloc for a short process that fills large arrays. A library may not do this to its host; a program may.
void tune_heap();

/// Has another core clear the pages that a job on this model will need, while the first is still reading it.
void prepare_heap_for(const std::filesystem::path& model);

}  // namespace sinew::cli
