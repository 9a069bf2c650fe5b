#include "sinew/version.hpp"

namespace sinew {

const char* version() noexcept {
    return SINEW_VERSION;
}

}  // namespace sinew
