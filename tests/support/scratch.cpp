#include "tests/support/scratch.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace sinew::test {

Scratch::Scratch() {
    std::string name = std::filesystem::temp_directory_path() / "sinew-test-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    folder_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
    std::ofstream stream(folder_ / name, std::ios::binary);
    if (!(stream << content).flush()) throw std::runtime_error("cannot write " + name);
    return folder_ / name;
}

std::vector<std::string> Scratch::names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) found.push_back(entry.path().filename());
    std::sort(found.begin(), found.end());
    return found;
}

std::string content_of(const std::filesystem::path& file) {
    const std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error("cannot read " + file.string());
    std::ostringstream content;
    content << stream.rdbuf();
    return content.str();
}

std::string in_source(const std::string& path) {
    return SINEW_SOURCE_FOLDER "/" + path;
}

std::string in_build(const std::string& path) {
    return SINEW_BUILD_FOLDER "/" + path;
}

}  // namespace sinew::test
