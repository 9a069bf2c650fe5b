// Assimp misreads files that are cut short, trusts the counts in headers, and skips lines that are laid out in ways it
// does not expect. So each file is checked and tidied before Assimp sees it.
#pragma once

#include <string_view>

#include "io/resolver.hpp"

namespace sinew {

/// Refuses a file whose header states counts past the limits, before the rest of it is read.
void check_stated_counts(std::string_view format, const FileStart& start);

/// The file as Assimp should read it. `format` is a model's, or "mtl".
Bytes prepared(std::string_view format, const Bytes& file);

}  // namespace sinew
