#include "io/json/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "io/encodings.hpp"
#include "io/input_file.hpp"
#include "io/json/json_parser.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

std::string on_one_line(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Levenshtein's distance.
std::size_t edits_between(const std::string& a, const std::string& b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t k = 1; k < row.size(); ++k) {
            const std::size_t changed = diagonal + (letter == b[k - 1] ? 0 : 1);
            diagonal = row[k];
            row[k] = std::min({changed, row[k] + 1, row[k - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

nlohmann::json json_of(float value) {
    std::array<char, 32> digits{};
    double shortest = 0;
    std::from_chars(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr, shortest);
    return shortest;
}

nlohmann::json json_of(Vec3 v) {
    return {json_of(v.x), json_of(v.y), json_of(v.z)};
}

nlohmann::json json_of(Quat q) {
    return {json_of(q.x), json_of(q.y), json_of(q.z), json_of(q.w)};
}

std::string json_text(const JsonMembers& members) {
    std::string text;
    for (const auto& [key, value] : members) {
        text += (text.empty() ? "\n  " : ",\n  ") + on_one_line(key) + ": ";
        if (!value.is_array() || value.empty() || value[0].is_number()) {
            text += on_one_line(value);
            continue;
        }
        for (const nlohmann::json& item : value)
            text += (&item == &value[0] ? "[\n    " : ",\n    ") + on_one_line(item);
        text += "\n  ]";
    }
    return "{" + text + "\n}\n";
}

std::string suggestion(const std::string& wrong, const std::vector<std::string>& valid) {
    constexpr std::size_t most_listed = 12;
    constexpr std::size_t longest = 64;  // Letters. The time to compare two words grows with the square.
    const auto start = [](const std::string& word) { return lower_case(word.substr(0, longest)); };
    const auto edits = [&](const std::string& word) { return edits_between(start(wrong), start(word)); };
    const auto nearest = std::ranges::min_element(valid, {}, edits);
    if (nearest == valid.end()) return "Remove it.";
    if (2 * edits(*nearest) <= nearest->size() || valid.size() > most_listed) {
        return "Did you mean \"" + *nearest + "\"?";
    }
    return fmt::format("Choose one of: {}.", fmt::join(valid, ", "));
}

nlohmann::json read_json_file(const std::filesystem::path& file, const std::string& format,
                              const std::optional<std::string>& other) {
    nlohmann::json json = naming_file(file, [&] {
        const Bytes text = without_byte_order_mark(read_file(file, limit::own_json_bytes));
        if (text.data.find_first_not_of(" \t\r\n") == std::string::npos) {
            refuse_input(file, "the file is empty", "Give a " + format + " file.");
        }
        return parse_json(text.data, {limit::own_json_values, limit::own_json_depth, true});
    });
    const auto found = json.find("format");
    const std::string stated = found != json.end() && found->is_string() ? found->get<std::string>() : "";
    if (stated == format || stated == other) return json;
    if (stated.starts_with(format.substr(0, format.find('/') + 1))) {
        refuse_input(file, "its format is \"" + stated + "\", and this sinew reads \"" + format + "\"",
                     "Use a newer sinew.");
    }
    refuse_input(file, "it is not a " + format + " file", R"(Such a file starts with {"format": ")" + format + "\".");
}

JsonObject::JsonObject(const nlohmann::json& json, std::filesystem::path file, std::string place,
                       const std::vector<std::string>& keys)
    : json_(json), file_(std::move(file)), place_(std::move(place)) {
    if (!json.is_object()) refuse("is not an object", "Write it between { and }.");
    for (auto item = json.begin(); item != json.end(); ++item) {
        if (std::ranges::find(keys, item.key()) != keys.end()) continue;
        refuse("has the unknown key \"" + item.key() + "\"", suggestion(item.key(), keys));
    }
}

std::optional<std::string> JsonObject::text(const std::string& key) const {
    const nlohmann::json* const value = find(key, nlohmann::json::value_t::string, "text in quotes");
    return value != nullptr ? std::optional(value->get<std::string>()) : std::nullopt;
}

std::optional<bool> JsonObject::boolean(const std::string& key) const {
    const nlohmann::json* const value = find(key, nlohmann::json::value_t::boolean, "true or false");
    return value != nullptr ? std::optional(value->get<bool>()) : std::nullopt;
}

std::optional<std::vector<float>> JsonObject::numbers(const std::string& key, std::size_t count) const {
    const std::string wanted = "a list of " + std::to_string(count) + " numbers";
    const nlohmann::json* const value = find(key, nlohmann::json::value_t::array, wanted);
    if (value == nullptr) return std::nullopt;
    std::vector<float> found;
    for (const nlohmann::json& item : *value) {
        if (!item.is_number() || !std::isfinite(item.get<float>())) refuse_type(key, wanted);
        found.push_back(item.get<float>());
    }
    if (found.size() != count) refuse_type(key, wanted);
    return found;
}

std::optional<Vec3> JsonObject::point(const std::string& key) const {
    const auto found = numbers(key, 3);
    return found ? std::optional(Vec3{(*found)[0], (*found)[1], (*found)[2]}) : std::nullopt;
}

std::optional<int> JsonObject::whole_number(const std::string& key, int least, int most) const {
    const auto found = json_.find(key);
    if (found == json_.end() || found->is_null()) return std::nullopt;
    const double number = found->is_number() ? found->get<double>() : NAN;
    if (!(number >= least && number <= most && number == std::floor(number))) {
        refuse_type(key, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return static_cast<int>(number);
}

std::vector<std::string> JsonObject::texts(const std::string& key) const {
    const std::string wanted = "a list of texts in quotes";
    if (const auto one = json_.find(key); one != json_.end() && one->is_string()) return {one->get<std::string>()};
    std::vector<std::string> found;
    const nlohmann::json* const value = find(key, nlohmann::json::value_t::array, wanted);
    if (value == nullptr) return found;
    for (const nlohmann::json& item : *value) {
        if (!item.is_string()) refuse_type(key, wanted);
        found.push_back(item.get<std::string>());
    }
    return found;
}

const nlohmann::json* JsonObject::object(const std::string& key) const {
    return find(key, nlohmann::json::value_t::object, "an object between { and }");
}

const nlohmann::json* JsonObject::array(const std::string& key) const {
    return find(key, nlohmann::json::value_t::array, "a list between [ and ]");
}

void JsonObject::refuse(const std::string& cause, const std::string& remedy) const {
    refuse_input(file_, place_ + " " + cause, remedy);
}

const nlohmann::json* JsonObject::find(const std::string& key, nlohmann::json::value_t type,
                                       const std::string& wanted) const {
    const auto found = json_.find(key);
    if (found == json_.end() || found->is_null()) return nullptr;
    if (found->type() != type) refuse_type(key, wanted);
    return &*found;
}

void JsonObject::refuse_type(const std::string& key, const std::string& wanted) const {
    refuse("has a \"" + key + "\" that cannot be used", "Make it " + wanted + ".");
}

}  // namespace sinew
