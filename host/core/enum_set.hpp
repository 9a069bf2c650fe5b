#pragma once

#include <cstdint>
#include <initializer_list>

namespace sinew {

/// A set of the values of an enumeration that has at most 64.
template <typename Enum>
class EnumSet {
public:
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> values) {
        for (const Enum value : values) bits_ |= bit(value);
    }

    [[nodiscard]] constexpr bool contains(Enum value) const { return (bits_ & bit(value)) != 0; }
    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

private:
    static constexpr std::uint64_t bit(Enum value) { return std::uint64_t{1} << static_cast<unsigned>(value); }

    std::uint64_t bits_ = 0;
};

}  // namespace sinew
