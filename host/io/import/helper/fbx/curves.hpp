// One number of an FBX file over time.
#pragma once

#include <array>

#include "io/import/helper/fbx/records.hpp"

namespace sinew::fbx {

/// glTF keys cannot share a time, so a jump takes this long. In seconds.
inline constexpr double jump_time = 1e-4;

class Curve {
public:
    Curve() = default;

    /// From an AnimationCurve record. Keys that are out of order or not finite are left out.
    Curve(const Record& record, double ticks_a_second);

    [[nodiscard]] bool empty() const { return keys_.empty(); }
    [[nodiscard]] bool flat() const { return flat_; }

    /// These need a key. Times are in seconds.
    [[nodiscard]] double first_time() const { return keys_.front().time; }
    [[nodiscard]] double last_time() const { return keys_.back().time; }
    [[nodiscard]] double at(double time) const;

    [[nodiscard]] bool goes_on() const { return after_.type != Extrapolation::constant; }  ///< After its last key.

    /// Appends the times within a span between which the curve is smooth: its keys, and both sides of each jump.
    void add_breaks(double start, double end, std::vector<double>& times) const;

private:
    enum class Interpolation : char { step, step_at_once, linear, cubic };

    struct Key {
        double time;
        float value;
        float left_slope = 0, right_slope = 0;                  ///< A second.
        float left_weight = 1.0F / 3, right_weight = 1.0F / 3;  ///< A handle's fraction of the time to the next key.
        Interpolation onward = Interpolation::linear;
    };

    /// What lies beyond the keys. The types are the file's letters.
    struct Extrapolation {
        enum : char { constant = 'C', slope = 'K', repeat = 'R', mirror = 'M', repeat_with_offset = 'A' };
        char type = constant;
        double cycles = 0;
    };

    void set_tangents(std::size_t index, std::uint32_t flags, const std::array<float, 3>& data);
    [[nodiscard]] double within(double time) const;

    std::vector<Key> keys_;
    Extrapolation before_, after_;
    bool flat_ = true;
};

}  // namespace sinew::fbx
