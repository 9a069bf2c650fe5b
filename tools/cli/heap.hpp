#pragma once

#include <filesystem>

namespace sinew::cli {

/// Tunes malloc for a short process that fills large arrays. A library may not do this to its host; a program may.
void tune_heap();

/// For a process that ends after one job on this model: keeps even its largest arrays in the heap, and may have another
/// core clear the pages that it will need while the first is still reading.
void prepare_heap_for(const std::filesystem::path& model, bool use_other_core);

}  // namespace sinew::cli
