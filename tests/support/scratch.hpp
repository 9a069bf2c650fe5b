// Files for a test.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sinew::test {

/// A new, empty folder, removed with all that it holds when this goes.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    std::string operator/(const std::string& name) const { return folder_ / name; }

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& content) const;

    /// The names in the folder, hidden ones too, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    std::filesystem::path folder_;
};

/// Throws if the file cannot be read.
std::string content_of(const std::filesystem::path& file);

/// A path in the checkout, and one in the build folder.
std::string in_source(const std::string& path);
std::string in_build(const std::string& path);

}  // namespace sinew::test
