#include "io/refusal.hpp"

#include <fmt/core.h>

#include "sinew/error.hpp"

namespace sinew {

void refuse_input(const std::string& file, const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::bad_input, file, cause, remedy);
}

void refuse_model(const std::string& cause, const std::string& remedy) {
    refuse_input("", cause, remedy);
}

void refuse_damaged(const std::string& cause) {
    refuse_model(cause, "The file is damaged. Export it again from the program that made it.");
}

void refuse_cut_short(const std::string& cause) {
    refuse_model(cause, "It was probably cut short while being copied. Download or export it again.");
}

void refuse_without_triangles() {
    refuse_model("it has no triangles", "Export the model again with its surface: points and lines cannot be rigged.");
}

void check_limit(std::size_t count, std::size_t most, const char* what) {
    if (count <= most) return;
    refuse_model(fmt::format("it has more than {} {}, which is the limit", most, what),
                 "Simplify the model, or split it into several files.");
}

}  // namespace sinew
