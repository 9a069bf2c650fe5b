// How the readers refuse a model. The functions of asset.hpp add the file's name.
#pragma once

#include <cstddef>
#include <string>

namespace sinew {

/// Throws `ErrorKind::bad_input`. `file` may be empty.
[[noreturn]] void refuse_input(const std::string& file, const std::string& cause, const std::string& remedy);
[[noreturn]] void refuse_model(const std::string& cause, const std::string& remedy);
[[noreturn]] void refuse_damaged(const std::string& cause);
[[noreturn]] void refuse_cut_short(const std::string& cause);
[[noreturn]] void refuse_without_triangles();

/// Refuses the model if it has more than `most` of `what`.
void check_limit(std::size_t count, std::size_t most, const char* what);

}  // namespace sinew
