#pragma once

#include <new>
#include <string>

#include "io/gltf/document.hpp"
#include "io/refusal.hpp"
#include "sinew/error.hpp"

namespace sinew {

/// Runs `work`, and turns whatever goes wrong with the model into an `Error` that names `file`.
template <typename Work>
auto naming_file(const std::string& file, const Work& work) {
    try {
        try {
            return work();
        } catch (const Json::exception&) {
            refuse_damaged("a value in its JSON is out of range or of the wrong kind");
        } catch (const std::bad_alloc&) {
            refuse_model("it does not fit in memory", "Simplify the model, or use a machine with more memory.");
        }
    } catch (const Error& error) {
        if (!error.file().empty()) throw;
        throw Error(error.kind(), file, error.cause(), error.remedy());
    }
}

}  // namespace sinew
