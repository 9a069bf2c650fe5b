#include "io/import/helper/three_mf_package.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/text_file.hpp"
#include "io/text_lines.hpp"

namespace sinew {
namespace {

std::string part_key(const std::string& name) {
    return lower_case(percent_decoded(name.substr(name.starts_with('/'))));
}

double checked_number(std::string_view word, pugi::xml_node element) {
    constexpr double largest = 1e18;  // Its square fits a float.
    if (const std::optional<double> value = number_in(word); value && std::abs(*value) <= largest) return *value;
    refuse_damaged(
        fmt::format("a <{}> in it has \"{}\" where a number belongs", element.name(), as_utf8(word.substr(0, 40))));
}

}  // namespace

ThreeMfPackage::ThreeMfPackage(Bytes file) : file_(std::move(file)), archive_(file_) {
    std::size_t index = 0;
    for (const ZipEntry& entry : archive_.entries()) parts_[part_key(entry.name)].entry = index++;
}

ThreeMfPackage::Part* ThreeMfPackage::find(const std::string& name) {
    const auto part = parts_.find(part_key(name));
    return part == parts_.end() ? nullptr : &part->second;
}

std::string ThreeMfPackage::content(const std::string& name) {
    std::string bytes;
    const auto take = [&](std::string_view block) {
        check_limit(unpacked_ += block.size(), limit::data_bytes, "bytes of decompressed data");
        bytes += block;
    };
    if (const Part* part = find(name)) archive_.read(part->entry, take);
    return bytes;
}

pugi::xml_node ThreeMfPackage::xml(const std::string& name) {
    Part* const part = find(name);
    if (part == nullptr) return {};
    if (part->text.empty()) part->document = parse_xml(part->text = content(name));
    return part->document.document_element();
}

pugi::xml_node ThreeMfPackage::model(const std::string& name) {
    const pugi::xml_node root = xml(name);
    if (local_name(root) != "model") refuse_damaged(fmt::format("it lacks its model part \"{}\"", as_utf8(name)));
    if (resources_.contains(root)) return root;
    for (const std::string_view prefix : words_of(root.attribute("requiredextensions").value())) {
        const std::string uri = root.attribute(fmt::format("xmlns:{}", prefix).c_str()).value();
        if (uri.find("/material/") != std::string::npos || uri.find("/production/") != std::string::npos) continue;
        refuse_model(fmt::format("it requires the 3MF extension \"{}\", which sinew does not read", as_utf8(uri)),
                     "Export it again as a plain mesh.");
    }
    auto& by_id = resources_[root];
    for (const pugi::xml_node item : child_named(root, "resources")) by_id.emplace(item.attribute("id").value(), item);
    return root;
}

pugi::xml_node ThreeMfPackage::resource(pugi::xml_node user, const char* id) {
    const std::string path = attribute_named(user, "path").value();
    const auto& by_id = resources_[path.empty() ? child_named(user.root(), "model") : model(path)];
    if (const auto found = by_id.find(id); found != by_id.end()) return found->second;
    refuse_damaged(fmt::format("a <{}> in it refers to the resource \"{}\", which it lacks", user.name(), as_utf8(id)));
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view name) {
    return parent.find_child([&](pugi::xml_node child) { return local_name(child) == name; });
}

pugi::xml_attribute attribute_named(pugi::xml_node element, std::string_view name) {
    return element.find_attribute([&](pugi::xml_attribute attribute) { return local_name(attribute) == name; });
}

std::vector<double> numbers_in(pugi::xml_node element, const char* attribute) {
    std::vector<double> numbers;
    for (const std::string_view word : words_of(element.attribute(attribute).value())) {
        numbers.push_back(checked_number(word, element));
    }
    return numbers;
}

double number_in(pugi::xml_node element, const char* attribute) {
    return checked_number(trimmed(element.attribute(attribute).value()), element);
}

std::uint32_t checked_index(double value, std::size_t count) {
    if (value >= 0 && value < static_cast<double>(count)) return static_cast<std::uint32_t>(value);
    refuse_damaged(fmt::format("an index is out of range: it names item {} of a list that has {}", value, count));
}

}  // namespace sinew
