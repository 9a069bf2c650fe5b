#include "io/export/usd_text.hpp"

#include <charconv>
#include <cmath>

namespace sinew {
namespace {

/// The fewest digits that read back as the same number.
template <typename Number>
std::string shortest_digits(Number number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

}  // namespace

void UsdText::line(const std::string& content) {
    constexpr std::size_t deepest = 16;  // Or a long chain of nodes would be mostly spaces.
    text.append(2 * std::min(depth_, deepest), ' ').append(content) += '\n';
}

void UsdText::define(const std::string& type, const std::string& name, const std::string& schemas) {
    open("def " + type + ' ' + usd_value(name) + (schemas.empty() ? "" : " (prepend apiSchemas = [" + schemas + "])") +
         " {");
}

void UsdText::open(const std::string& content) {
    line(content);
    ++depth_;
}

void UsdText::close(const char* bracket) {
    --depth_;
    line(bracket);
}

std::string usd_value(float number) {
    return shortest_digits(number + 0.0F);
}

std::string usd_value(double number) {
    return shortest_digits(number + 0.0);
}

std::string usd_value(int number) {
    return std::to_string(number);
}

std::string usd_value(Vec3 vector) {
    return usd_tuple(std::array{vector.x, vector.y, vector.z});
}

std::string usd_value(const NodeMatrix& matrix) {
    std::string text = "(";
    for (int c = 0; c < 4; ++c) {
        text += '(';
        for (const double number : matrix.columns[c]) text += usd_value(number) + ", ";
        text += c < 3 ? "0), " : "1))";
    }
    return text;
}

std::string usd_value(const std::string& text) {
    std::string quoted = "\"";
    for (const unsigned char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        if (c < ' ') quoted += {'\\', '0', static_cast<char>('0' + c / 8), static_cast<char>('0' + c % 8)};
        if (c >= ' ') quoted += static_cast<char>(c);
    }
    return quoted + '"';
}

std::string usd_triple(const std::array<double, 3>& numbers) {
    return usd_value(
        Vec3{static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])});
}

std::string usd_quaternion(const std::array<double, 4>& rotation) {
    const double size = std::hypot(std::hypot(rotation[0], rotation[1]), std::hypot(rotation[2], rotation[3]));
    const auto part = [&](int k) { return static_cast<float>(size > 0 ? rotation[k] / size : k == 3); };
    return usd_tuple(std::array{part(3), part(0), part(1), part(2)});
}

std::string usd_tuple(std::span<const float> numbers) {
    std::string text;
    for (const float number : numbers) (text += text.empty() ? "(" : ", ") += usd_value(number);
    return text + ')';
}

}  // namespace sinew
