#pragma once

#include <stdexcept>
#include <string>

#include "sinew/export.hpp"

namespace sinew {

enum class ErrorKind {
    internal,        ///< Our fault.
    bad_input,       ///< A file or an option cannot be used.
    nothing_to_rig,  ///< The model was read, but is no creature.
    backend,         ///< The backend that was asked for cannot run here, or failed.
    cancelled,       ///< The progress callback asked to stop.
};

/// Every failure that the library reports. No file is ever left half-written, and the remedy names any
/// that was finished.
class SINEW_API Error : public std::runtime_error {
public:
    /// `cause` is a clause without a full stop; `remedy` is one or more whole sentences. `file` may be empty.
    Error(ErrorKind kind, const std::string& file, const std::string& cause, const std::string& remedy)
        : std::runtime_error((file.empty() ? "" : file + ": ") + cause + ". " + remedy),
          kind_(kind),
          file_(file),
          cause_(cause),
          remedy_(remedy) {}

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
    [[nodiscard]] const std::string& file() const noexcept { return file_; }
    [[nodiscard]] const std::string& cause() const noexcept { return cause_; }
    [[nodiscard]] const std::string& remedy() const noexcept { return remedy_; }

private:
    ErrorKind kind_;
    std::string file_;
    std::string cause_;
    std::string remedy_;
};

}  // namespace sinew
