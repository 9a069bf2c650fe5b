// The flags are those of FbxAnimCurveDef in the FBX SDK. Automatic tangents are not stored, so they are worked out
// here.
#include "io/import/helper/fbx/curves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew::fbx {
namespace {

namespace key_flag {
constexpr std::uint32_t constant = 0x2, cubic = 0x8, constant_next = 0x100, tcb = 0x200, user = 0x400, clamp = 0x1000,
                        time_independent = 0x2000, no_overshoot = 0x4000, weighted_right = 0x100'0000,
                        weighted_next_left = 0x200'0000;
}

std::uint32_t as_bits(double whole) {
    return std::abs(whole) < 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(whole)) : 0;
}

/// A text file may hold a float's bits as a whole number. Those of any but a tiny float make a very large one.
float attribute_value(double stored, bool binary) {
    constexpr double least_bits = 0x1p23;
    const bool bits = !binary && stored == std::floor(stored) && std::abs(stored) >= least_bits;
    const float value = bits ? std::bit_cast<float>(as_bits(stored)) : static_cast<float>(stored);
    return std::isfinite(value) ? value : 0;
}

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

}  // namespace

Curve::Curve(const Record& record, double ticks_a_second) {
    const std::vector<double> times = record.child("KeyTime").array(), values = record.child("KeyValueFloat").array(),
                              flags = record.child("KeyAttrFlags").array(),
                              data = record.child("KeyAttrDataFloat").array(),
                              runs = record.child("KeyAttrRefCount").array();
    // Keys in a row share a set of attributes: flags and four numbers.
    std::vector<std::size_t> sets;
    double run_end = 0;
    for (std::size_t k = 0, next_set = 0; k < std::min(times.size(), values.size()); ++k) {
        while (next_set < runs.size() && static_cast<double>(k) >= run_end) run_end += runs[next_set++];
        const Key key{times[k] / ticks_a_second, static_cast<float>(values[k])};
        if (!std::isfinite(key.time + key.value) || (!empty() && key.time <= last_time())) continue;
        keys_.push_back(key);
        sets.push_back(next_set - 1);
    }
    for (std::size_t k = 0; k < keys_.size(); ++k) {
        const std::size_t set = sets[k];
        if (set >= flags.size()) continue;
        std::array<float, 3> numbers{};
        for (std::size_t n = 0; n < 3 && 4 * set + n < data.size(); ++n) {
            numbers[n] = attribute_value(data[4 * set + n], record.binary);
        }
        const std::uint32_t bits = as_bits(flags[set]);
        if (!(bits & key_flag::tcb) && 4 * set + 2 < data.size()) {
            // Two weights, in ten-thousandths, are packed into the third number.
            const double stored = data[4 * set + 2];
            const std::uint32_t packed = !record.binary && std::abs(stored) >= 1 && stored == std::floor(stored)
                                             ? as_bits(stored)
                                             : std::bit_cast<std::uint32_t>(static_cast<float>(stored));
            const auto weight = [](std::uint32_t count) { return std::min((count & 0xFFFF) / 1e4F, 1.0F); };
            if (bits & key_flag::weighted_right) keys_[k].right_weight = weight(packed);
            if (bits & key_flag::weighted_next_left && k + 1 < keys_.size()) {
                keys_[k + 1].left_weight = weight(packed >> 16);
            }
        }
        set_tangents(k, bits, numbers);
    }
    flat_ = std::ranges::all_of(keys_, [&](const Key& key) {
        return key.value == keys_[0].value && key.left_slope == 0 && key.right_slope == 0;
    });
    if (flat_) return;
    for (const auto& [side, name] : {std::pair{&before_, "Pre-Extrapolation"}, {&after_, "Post-Extrapolation"}}) {
        const auto type = static_cast<char>(as_bits(record.child(name).child("Type").number()));
        const double cycles = record.child(name).child("Repetition").number(0, -1);
        if (std::string_view("KRMA").find(type) == std::string_view::npos || cycles == 0 || keys_.size() < 2) continue;
        *side = {type, cycles > 0 ? cycles : HUGE_VAL};
    }
}

/// A key's data hold its own right slope and the next key's left one; or a bias for each, if they are automatic; or
/// its tension, continuity and bias.
void Curve::set_tangents(std::size_t index, std::uint32_t flags, const std::array<float, 3>& data) {
    Key& key = keys_[index];
    const bool first = index == 0, last = index + 1 == keys_.size();
    const Key &previous = keys_[index - !first], &next = keys_[index + !last];
    const auto secant = [](const Key& a, const Key& b) {
        return &a == &b ? 0 : (b.value - a.value) / (b.time - a.time);
    };
    const double before = secant(previous, key), after = secant(key, next);
    double next_left = 0;
    if (flags & key_flag::cubic) key.onward = Interpolation::cubic;
    if (flags & key_flag::constant) {
        key.onward = flags & key_flag::constant_next ? Interpolation::step_at_once : Interpolation::step;
    } else if (!(flags & key_flag::cubic)) {
        next_left = key.right_slope = after;
    } else if (flags & key_flag::tcb) {  // Kochanek and Bartels 1984.
        const auto [tension, continuity, bias] = data;
        const double size = (1 - tension) * (first || last ? 1 : 0.5);
        const double incoming = size * (1 + bias) * before, outgoing = size * (1 - bias) * after;
        key.left_slope = incoming * (1 - continuity) + outgoing * (1 + continuity);
        key.right_slope = incoming * (1 + continuity) + outgoing * (1 - continuity);
    } else if (flags & key_flag::user) {
        next_left = data[1];
        key.right_slope = data[0];
    } else {
        const auto automatic = [&](double bias) -> double {
            const bool level = (!first && before == 0) || (!last && after == 0);
            if (flags & key_flag::clamp && level) return 0;
            double slope = secant(previous, next);
            if (!(flags & key_flag::time_independent) && !first && !last) {
                const double fraction = (key.time - previous.time) / (next.time - previous.time);
                slope = (slope + std::lerp(before, after, fraction)) / 2;
                slope = std::lerp(slope, bias > 0 ? after : before, std::abs(bias) / 100);
            }
            if (!(flags & key_flag::no_overshoot)) return slope;
            if (before * after <= 0) return 0;
            // No handle may reach past a neighbour's value.
            const double most = std::min(std::abs(before) / key.left_weight, std::abs(after) / key.right_weight);
            return std::clamp(slope, -most, most);
        };
        key.left_slope = automatic(-key.left_slope);
        key.right_slope = automatic(data[0]);
        next_left = data[1];
    }
    if (!last) keys_[index + 1].left_slope = next_left;
}

double Curve::within(double time) const {
    constexpr double rounding = 1e-9;  // Seconds. A time that is worked out for a key must not fall just before it.
    const auto next = std::ranges::upper_bound(keys_, time + rounding, {}, &Key::time);
    if (next == keys_.begin()) return next->value;
    const Key& key = next[-1];
    if (next == keys_.end() || key.onward == Interpolation::step || time <= key.time + rounding) return key.value;
    if (key.onward == Interpolation::step_at_once) return next->value;
    const double span = next->time - key.time, fraction = (time - key.time) / span;
    if (key.onward == Interpolation::linear) return std::lerp(double{key.value}, double{next->value}, fraction);
    double t = fraction;
    if (key.right_weight != next->left_weight || key.right_weight != 1.0F / 3) {
        // Weighted handles bend time as well, but never back, so bisection finds the curve's parameter.
        t = 0.5;
        for (double step = 0.25; step > rounding; step /= 2) {
            t += bezier(0, key.right_weight, 1 - next->left_weight, 1, t) < fraction ? step : -step;
        }
    }
    return bezier(key.value, key.value + key.right_slope * key.right_weight * span,
                  next->value - next->left_slope * next->left_weight * span, next->value, t);
}

double Curve::at(double time) const {
    if (flat_) return keys_[0].value;
    const bool early = time < first_time();
    const Extrapolation& side = early ? before_ : after_;
    if (side.type == Extrapolation::constant || (!early && time <= last_time())) return within(time);
    const Key& edge = early ? keys_.front() : keys_.back();
    if (side.type == Extrapolation::slope) {
        return edge.value + (time - edge.time) * (early ? edge.right_slope : edge.left_slope);
    }
    constexpr double rounding = 1e-9;  // Cycles.
    const double period = last_time() - first_time(), phase = (time - first_time()) / period;
    const double cycle =
        std::clamp(early ? std::floor(phase) : std::ceil(phase - rounding) - 1, -side.cycles, side.cycles);
    double fraction = phase - cycle;
    if (side.type == Extrapolation::mirror && std::fmod(cycle, 2) != 0) fraction = 1 - fraction;
    const double rise = side.type == Extrapolation::repeat_with_offset ? keys_.back().value - keys_[0].value : 0;
    return within(first_time() + fraction * period) + cycle * rise;
}

void Curve::add_breaks(double start, double end, std::vector<double>& times) const {
    if (flat_) return;
    const double period = last_time() - first_time();
    const auto cycles = [&](const Extrapolation& side, double reach) {
        const bool repeats = side.type != Extrapolation::constant && side.type != Extrapolation::slope;
        const double count = repeats ? std::clamp(std::ceil(reach / period), 0.0, side.cycles) : 0;
        check_limit(std::min(count * keys_.size(), 1e18), limit::clip_numbers, "numbers in its clips");
        return static_cast<int>(count);
    };
    const int first = -cycles(before_, first_time() - start), last = cycles(after_, end - last_time());
    for (int cycle = first; cycle <= last; ++cycle) {
        const bool mirrored = (cycle < 0 ? before_ : after_).type == Extrapolation::mirror && cycle % 2 != 0;
        const auto add = [&](double own) {
            const double time = (mirrored ? first_time() + last_time() - own : own) + cycle * period;
            if (time > start && time < end) times.push_back(time);
        };
        if (cycle > 0 && after_.type == Extrapolation::repeat) add(first_time() + jump_time);
        if (cycle < 0 && before_.type == Extrapolation::repeat) add(last_time() - jump_time);
        for (std::size_t k = 0; k < keys_.size(); ++k) {
            add(keys_[k].time);
            if (k + 1 == keys_.size() || keys_[k].value == keys_[k + 1].value) continue;
            if (keys_[k].onward == Interpolation::step) add(keys_[k + 1].time - jump_time);
            if (keys_[k].onward == Interpolation::step_at_once) add(keys_[k].time + jump_time);
        }
    }
}

}  // namespace sinew::fbx
