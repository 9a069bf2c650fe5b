// sinew's own JSON documents: laid out for people, and read with errors that say where.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

/// The members of a document, in the order in which they are written.
using JsonMembers = std::vector<std::pair<std::string, nlohmann::json>>;

/// With no more digits than it takes to read the same float back.
nlohmann::json json_of(float value);
nlohmann::json json_of(Vec3 v);
nlohmann::json json_of(Quat q);

/// A line for each member, and for each item of a member that is an array. Bytes that are not UTF-8 are replaced.
std::string json_text(const JsonMembers& members);

/// As in `Did you mean "parent"?`, or a list of `valid` if none is near.
std::string suggestion(const std::string& wrong, const std::vector<std::string>& valid);

/// Reads a file whose member "format" is `format`, such as "sinew-skeleton/1", or else `other`.
nlohmann::json read_json_file(const std::filesystem::path& file, const std::string& format,
                              const std::optional<std::string>& other = {});

/// One object of a user's file. A member that is absent or null gives nothing; one of another type is refused.
class JsonObject {
public:
    /// `place` is as in "joint 3". Refuses anything but an object with only these `keys`.
    JsonObject(const nlohmann::json& json, std::filesystem::path file, std::string place,
               const std::vector<std::string>& keys);

    [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
    [[nodiscard]] std::optional<bool> boolean(const std::string& key) const;
    /// Exactly `count` numbers, each finite as a float.
    [[nodiscard]] std::optional<std::vector<float>> numbers(const std::string& key, std::size_t count) const;
    [[nodiscard]] std::optional<Vec3> point(const std::string& key) const;
    [[nodiscard]] std::optional<int> whole_number(const std::string& key, int least, int most) const;
    /// A list of texts, or one alone. Empty if absent.
    [[nodiscard]] std::vector<std::string> texts(const std::string& key) const;
    /// Null if absent.
    [[nodiscard]] const nlohmann::json* object(const std::string& key) const;
    [[nodiscard]] const nlohmann::json* array(const std::string& key) const;

    /// `cause` follows the place, as in "has no name".
    [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;

private:
    [[nodiscard]] const nlohmann::json* find(const std::string& key, nlohmann::json::value_t type,
                                             const std::string& wanted) const;
    [[noreturn]] void refuse_type(const std::string& key, const std::string& wanted) const;

    const nlohmann::json& json_;
    std::filesystem::path file_;
    std::string place_;
};

}  // namespace sinew
