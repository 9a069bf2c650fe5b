// The syntax of USD's text format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/gltf/node_matrix.hpp"

namespace sinew {

/// A layer being written, line by line.
class UsdText {
public:
    void line(const std::string& content);

    /// Opens `def type "name"`, with API schemas given as a list's inside. `close` ends it.
    void define(const std::string& type, const std::string& name, const std::string& schemas = "");
    void open(const std::string& content);
    void close(const char* bracket = "}");

    std::string text;

private:
    std::size_t depth_ = 0;
};

std::string usd_value(float number);
std::string usd_value(double number);
std::string usd_value(int number);
std::string usd_value(Vec3 vector);
std::string usd_value(const NodeMatrix& matrix);
/// In quotes, with every character safe.
std::string usd_value(const std::string& text);

std::string usd_triple(const std::array<double, 3>& numbers);
std::string usd_quaternion(const std::array<double, 4>& rotation);

/// `count` items, each formatted by `item(index)`.
template <typename Item>
std::string usd_list(std::size_t count, const Item& item) {
    std::string text = "[";
    for (std::size_t k = 0; k < count; ++k) (text += k > 0 ? ", " : "") += item(k);
    return text + ']';
}

template <typename Value>
std::string usd_list(const std::vector<Value>& values) {
    return usd_list(values.size(), [&](std::size_t k) { return usd_value(values[k]); });
}

std::string usd_tuple(std::span<const float> numbers);

}  // namespace sinew
