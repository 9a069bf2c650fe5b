#include "io/json/json_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/encodings.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

/// Builds the tree from the library's events. Its own callback parser takes quadratic time on a list of objects.
class JsonBuilder {
public:
    using Value = nlohmann::json;

    JsonBuilder(std::string_view text, const JsonRules& rules, Value& root)
        : text_(text), rules_(rules), slot_(&root) {}

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool number_unsigned(std::uint64_t value) { return add(value); }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& value) { return add(std::move(value)); }
    bool binary(Value::binary_t& value) { return add(value); }
    bool start_array(std::size_t /*size*/) { return open(Value::array()); }
    bool start_object(std::size_t /*size*/) { return open(Value::object()); }
    bool end_array() { return end_object(); }
    bool end_object() {
        open_.pop_back();
        return true;
    }

    bool key(std::string& name) {
        if (rules_.unique_keys && open_.back()->contains(name)) {
            refuse_model("it gives the key " + Value(name).dump() + " twice", "Remove one, or join them in a list.");
        }
        ++values_;
        slot_ = &(*open_.back())[name];
        return true;
    }

    /// `byte` counts from 1.
    bool parse_error(std::size_t byte, const std::string& /*token*/, const Value::exception& error) {
        constexpr int overflow = 406;  // The library's number for it.
        if (error.id == overflow) refuse_model("it holds a number that is too large", "Correct the number.");
        if (byte > text_.size()) refuse_cut_short("the file ends in the middle of its JSON");
        const std::string_view before = text_.substr(0, std::max<std::size_t>(byte, 1) - 1);
        const auto line = 1 + std::ranges::count(before, '\n');
        if (!is_utf8(text_.substr(0, text_.find('\n', byte)))) {
            refuse_model(fmt::format("line {} is not UTF-8 text", line), "Save the file as UTF-8.");
        }
        refuse_model(fmt::format("it is not valid JSON at line {}, byte {}", line, byte),
                     before.ends_with('\\') ? R"(Write each \ in a path as / or \\.)"
                                            : "Look there for a missing or extra comma, quote or bracket.");
    }

private:
    bool add(Value value) {
        check_limit(++values_, rules_.most_values, "JSON values");
        if (!open_.empty() && open_.back()->is_array()) slot_ = &open_.back()->emplace_back();
        *slot_ = std::move(value);
        return true;
    }

    bool open(Value empty) {
        if (open_.size() == rules_.most_depth) {
            refuse_model(fmt::format("it is nested too deeply: more than {} levels", rules_.most_depth),
                         "Check that this is the right file.");
        }
        add(std::move(empty));
        open_.push_back(slot_);
        return true;
    }

    std::string_view text_;
    JsonRules rules_;
    Value* slot_;  ///< Where the last value went, or the next one goes after a key.
    std::vector<Value*> open_;
    std::size_t values_ = 0;
};

}  // namespace

nlohmann::json parse_json(std::string_view text, const JsonRules& rules) {
    nlohmann::json root;
    JsonBuilder builder(text, rules, root);
    nlohmann::json::sax_parse(text, &builder);
    return root;
}

}  // namespace sinew
