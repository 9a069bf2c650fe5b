#pragma once

namespace sinew::cli {

/// Tunes malloc for a short process that fills large arrays. A library may not do this to its host; a program may.
void tune_heap();

}  // namespace sinew::cli
