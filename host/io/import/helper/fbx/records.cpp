#include "io/import/helper/fbx/records.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {
namespace {

constexpr std::size_t deepest_record = 64;  // Real files nest about six deep.
constexpr std::size_t array_header = 13;    // Bytes: the type, the count, whether it is deflated, and its stored size.

/// The bytes in one number. A small letter is the type of an array. 0 for a string, or for no type of FBX's.
std::size_t number_size(char type) {
    const auto is_one_of = [&](std::string_view types) { return types.find(type) != std::string_view::npos; };
    return is_one_of("DLdl") ? 8 : is_one_of("FIfi") ? 4 : is_one_of("Y") ? 2 : is_one_of("BCZbc");
}

double binary_number(char type, std::string_view data, std::size_t at) {
    switch (type & ~('a' - 'A')) {
        case 'D':
            return number_at<double>(data, at);
        case 'F':
            return number_at<float>(data, at);
        case 'L':
            return static_cast<double>(number_at<std::int64_t>(data, at));
        case 'I':
            return number_at<std::int32_t>(data, at);
        case 'Y':
            return number_at<std::int16_t>(data, at);
        default:
            return number_at<std::uint8_t>(data, at);
    }
}

/// A bare letter stands for its code, as it does in a binary file.
double text_number(std::string_view value, double otherwise) {
    if (value.size() == 1 && value[0] >= 'A' && value[0] <= 'Z') return value[0];
    std::from_chars(value.data() + value.starts_with('+'), value.data() + value.size(), otherwise);
    return otherwise;
}

bool is_separator(char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',';
}

/// Removes a string in quotes, a brace, a name with its colon, or a bare word from a text file. Empty at the end.
std::string_view take_token(std::string_view& text) {
    while (!text.empty() && (is_separator(text[0]) || text[0] == ';')) {
        text.remove_prefix(text[0] == ';' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    }
    std::size_t size = 1;
    if (text.starts_with('"')) {
        size = std::min(text.find('"', 1), text.size()) + 1;
    } else if (!text.starts_with('{') && !text.starts_with('}')) {
        const auto ends_word = [](char c) { return is_separator(c) || c == '{' || c == '}' || c == ';'; };
        while (size < text.size() && text[size - 1] != ':' && !ends_word(text[size])) ++size;
    }
    const std::string_view token = text.substr(0, size);
    text.remove_prefix(token.size());
    return token;
}

/// Removes one value. Empty at the end.
std::string_view take_value(std::string_view& data, bool binary) {
    if (!binary) return take_token(data);
    if (data.empty()) return {};
    const char type = data[0];
    const bool string = type == 'S' || type == 'R';
    const std::size_t size = string       ? std::size_t{5} + number_at<std::uint32_t>(data, 1)
                             : type < 'a' ? 1 + number_size(type)
                                          : array_header + number_at<std::uint32_t>(data, 9);
    if ((!string && number_size(type) == 0) || size > data.size()) refuse_damaged("a record in it has a broken value");
    const std::string_view value = data.substr(0, size);
    data.remove_prefix(size);
    return value;
}

std::string_view value_at(const Record& record, std::size_t index) {
    std::string_view rest = record.data;
    for (; index > 0; --index) take_value(rest, record.binary);
    return take_value(rest, record.binary);
}

/// A record is its end, the number and size of its values, its name, the values and then its children. An end of zero
/// closes a list.
template <typename Word>
void parse_binary(Record& parent, std::string_view file, std::size_t at, std::size_t list_end, std::size_t depth) {
    constexpr std::size_t header = 3 * sizeof(Word) + 1;
    while (depth == 0 || at < list_end) {
        const std::size_t end = number_at<Word>(file, at), size = number_at<Word>(file, at + 2 * sizeof(Word));
        if (depth == 0 && std::max(end, at + header) > list_end) {
            refuse_cut_short(fmt::format("the file ends at byte {}, before its last record", file.size()));
        }
        if (end == 0) return;
        const std::size_t values = at + header + number_at<std::uint8_t>(file, at + header - 1);
        if (end > list_end || end < values || size > end - values || depth > deepest_record) {
            refuse_damaged(fmt::format("the record at byte {} does not fit in its place", at));
        }
        parent.children.push_back({file.substr(at + header, values - at - header), file.substr(values, size), true});
        parse_binary<Word>(parent.children.back(), file, values + size, end, depth + 1);
        at = end;
    }
}

/// Such as: Model: 12, "Model::hips", "LimbNode" { Version: 232 }
void parse_text(Record& top, std::string_view text) {
    std::vector<Record*> open{&top};
    for (std::string_view token; !(token = take_token(text)).empty();) {
        std::vector<Record>& records = open.back()->children;
        if (token.ends_with(':')) {
            records.push_back({token.substr(0, token.size() - 1), text.substr(0, 0)});
        } else if (token == "}") {
            if (open.size() > 1) open.pop_back();
        } else if (records.empty() || open.size() > deepest_record) {
            refuse_damaged("a value or a brace in it belongs to no record");
        } else if (token == "{") {
            open.push_back(&records.back());
        } else {
            records.back().data = {records.back().data.begin(), token.end()};
        }
    }
    if (open.size() > 1) refuse_cut_short("the file ends inside a record");
}

}  // namespace

const Record& Record::child(std::string_view wanted) const {
    static const Record none;
    const auto found = std::ranges::find(children, wanted, &Record::name);
    return found == children.end() ? none : *found;
}

std::vector<std::string_view> Record::values() const {
    std::vector<std::string_view> all;
    for (std::string_view rest = data, value; !(value = take_value(rest, binary)).empty();) all.push_back(value);
    return all;
}

std::string_view Record::text(std::size_t index) const {
    const std::string_view value = value_at(*this, index);
    if (!value.starts_with(binary ? 'S' : '"')) return {};
    return binary ? value.substr(5) : value.substr(1, value.size() - 2);
}

double Record::number(std::size_t index, double otherwise) const {
    const std::string_view value = value_at(*this, index);
    if (!binary) return text_number(value, otherwise);
    return value.empty() || value[0] >= 'a' || number_size(value[0]) == 0 ? otherwise
                                                                          : binary_number(value[0], value, 1);
}

std::int64_t Record::id(std::size_t index) const {
    const std::string_view value = value_at(*this, index);
    if (binary) return number_at<std::int64_t>(value, 1);
    std::int64_t whole = -1;
    std::from_chars(value.data(), value.data() + value.size(), whole);
    return whole;
}

std::vector<double> Record::array() const {
    std::vector<double> numbers;
    if (!binary) {
        for (std::string_view rest = child("a").data, value; !(value = take_token(rest)).empty();) {
            numbers.push_back(text_number(value, 0));
        }
        return numbers;
    }
    const std::string_view value = value_at(*this, 0);
    if (value.empty() || value[0] < 'a') return numbers;
    std::string_view stored = value.substr(array_header);
    const std::size_t width = number_size(value[0]), size = width * number_at<std::uint32_t>(value, 1);
    std::string inflated;
    if (number_at<std::uint32_t>(value, 5) != 0) {
        constexpr std::size_t best_ratio = 1032;  // Deflate's: 258 bytes from two bits.
        uLongf room = std::min({size, best_ratio * stored.size(), limit::data_bytes});
        inflated.resize(room);
        uncompress(reinterpret_cast<Bytef*>(inflated.data()), &room, reinterpret_cast<const Bytef*>(stored.data()),
                   stored.size());
        stored = std::string_view(inflated).substr(0, room);
    }
    if (stored.size() < size) refuse_damaged("an array in it claims more data than it holds");
    numbers.reserve(size / width);
    for (std::size_t at = 0; at < size; at += width) numbers.push_back(binary_number(value[0], stored, at));
    return numbers;
}

Record parse_records(std::string_view file) {
    constexpr std::size_t version_at = 23, first_record = 27, first_wide_version = 7500;
    Record top{.binary = file.starts_with("Kaydara FBX Binary")};
    if (file.starts_with("Kaydara FBX Binary   ")) {
        refuse_damaged("its zero bytes have become spaces, as they do when a text editor saves a binary file");
    }
    if (!top.binary) {
        parse_text(top, file);
    } else if (number_at<std::uint32_t>(file, version_at) >= first_wide_version) {
        parse_binary<std::uint64_t>(top, file, first_record, file.size(), 0);
    } else {
        parse_binary<std::uint32_t>(top, file, first_record, file.size(), 0);
    }
    return top;
}

}  // namespace sinew::fbx
