#include "skeleton/landmarks/markers.hpp"

#include <algorithm>
#include <string_view>

#include "skeleton/body_options.hpp"

namespace sinew {
namespace {

using skeleton::LimbKind;

struct LimbMarker {
    std::string_view stem;
    LimbKind kind;
    std::size_t index;
    BodyPart part = BodyPart::none;
};

constexpr LimbMarker limb_markers[] = {{"shoulder", LimbKind::arm, 0, BodyPart::upper_arm},
                                       {"elbow", LimbKind::arm, 1, BodyPart::forearm},
                                       {"wrist", LimbKind::arm, 2, BodyPart::hand},
                                       {"front_foot", LimbKind::arm, 3},
                                       {"hip", LimbKind::leg, 0, BodyPart::thigh},
                                       {"knee", LimbKind::leg, 1, BodyPart::shin},
                                       {"ankle", LimbKind::leg, 2, BodyPart::foot},
                                       {"hind_foot", LimbKind::leg, 3},
                                       {"wing_tip", LimbKind::wing, 3}};

/// The mean of the markers whose names begin with one of `stems`.
std::optional<Vec3> mean_marker(const Landmarks& landmarks, std::initializer_list<std::string_view> stems) {
    Vec3 sum;
    float count = 0;
    for (const auto& marker : landmarks.markers) {
        if (std::ranges::none_of(stems, [&](std::string_view stem) { return marker.first.starts_with(stem); }))
            continue;
        sum += marker.second;
        ++count;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::string implied_plan(const Landmarks& landmarks) {
    if (mean_marker(landmarks, {"front_foot"})) return name_of(Plan::quadruped);
    if (mean_marker(landmarks, {"chin", "groin"})) return name_of(Plan::biped);
    return mean_marker(landmarks, {"wing_tip", "hind_foot"}) ? name_of(Plan::avian) : "";
}

/// The world's axis that is nearest to `direction`, of those across the axis `taken`. Empty if it leans toward none.
std::string nearest_axis_name(Vec3 direction, Vec3 taken) {
    direction -= taken * dot(direction, taken);
    return direction == Vec3{} ? "" : axis_name(direction);
}

/// From the legs toward the trunk. Zero if the markers leave it in doubt, and then the network decides.
Vec3 implied_up(const Landmarks& landmarks) {
    constexpr float clear_cosine = 0.8F;
    const std::optional<Vec3> legs = mean_marker(landmarks, {"knee", "ankle", "front_foot", "hind_foot"});
    const std::optional<Vec3> trunk = mean_marker(landmarks, {"chin", "groin", "snout", "rump", "tail_tip"});
    if (!legs || !trunk) return {};
    const std::optional<Vec3> fore = mean_marker(landmarks, {"front_foot"}),
                              hind = mean_marker(landmarks, {"hind_foot"});
    const Vec3 floor = fore && hind ? parse_axis(nearest_axis_name(*fore - *hind, {})).value_or(Vec3{}) : Vec3{};
    const Vec3 rise = normalized(*trunk - *legs - floor * dot(*trunk - *legs, floor));
    // Nearly all stand on +Y, though a person may lean by 65 degrees, and a lizard's feet lie far out to the side.
    if (rise.y > 0.42F || (fore && hind && rise.y > std::abs(rise.z))) return {0, 1, 0};
    // A bird's beak and tail may be far ahead of its feet or behind them.
    const bool tells = !mean_marker(landmarks, {"snout", "rump", "tail_tip"}) || (fore && hind);
    return tells && std::max({std::abs(rise.x), -rise.y, std::abs(rise.z)}) > clear_cosine ? rise : Vec3{};
}

}  // namespace

std::optional<LimbPoint> limb_point_of_marker(const std::string& name) {
    for (const LimbMarker& marker : limb_markers) {
        for (const int side : {left_side, right_side}) {
            if (name == std::string(marker.stem) + (side == left_side ? "_l" : "_r"))
                return LimbPoint{marker.kind, marker.index, side, {marker.part, side}};
        }
    }
    return {};
}

std::optional<LimbPoint> limb_point_of_role(Role role) {
    const LimbMarker* const marker = std::ranges::find(limb_markers, role.part, &LimbMarker::part);
    if (role.empty() || role.side == 0 || marker == std::end(limb_markers)) return {};
    return LimbPoint{marker->kind, marker->index, role.side, role};
}

std::vector<std::string> marker_names() {
    std::vector<std::string> names{"chin", "groin", "snout", "rump", "tail_tip"};
    for (const LimbMarker& marker : limb_markers) {
        for (const char* side : {"_l", "_r"}) names.push_back(std::string(marker.stem) + side);
    }
    return names;
}

Landmarks sort_landmarks(Landmarks landmarks, std::span<const std::string> bone_names) {
    constexpr std::string_view end_mark = "_end";
    if (landmarks.whole_skeleton) return landmarks;
    const std::vector<std::string> markers = marker_names();
    for (auto& [word, place] : std::exchange(landmarks.pins, {})) {
        const bool is_bone = std::ranges::count(bone_names, word) > 0;
        const std::string stem = word.ends_with(end_mark) ? word.substr(0, word.size() - end_mark.size()) : "";
        if (!is_bone && std::ranges::count(markers, word) > 0) {
            landmarks.markers.emplace_back(word, place);
        } else if (!is_bone && is_role(stem)) {
            landmarks.ends.emplace_back(stem, place);
        } else {
            landmarks.pins.emplace_back(word, place);
        }
    }
    return landmarks;
}

BodyOptions implied_by_markers(BodyOptions options, const Landmarks& landmarks) {
    if (options.plan.empty()) options.plan = implied_plan(landmarks);
    const std::optional<Vec3> trunk = mean_marker(landmarks, {"chin", "groin", "snout", "rump"});
    if (!trunk) return options;
    Vec3 left;
    for (const auto& [name, place] : landmarks.markers) {
        if (const auto point = limb_point_of_marker(name)) left += (place - *trunk) * static_cast<float>(point->side);
    }
    if (options.up.empty())
        options.up = nearest_axis_name(implied_up(landmarks), parse_axis(options.forward).value_or(Vec3{}));
    if (!options.forward.empty()) return options;
    const Vec3 up = parse_axis(options.up).value_or(Vec3{0, 1, 0});
    const std::optional<Vec3> snout = mean_marker(landmarks, {"snout"});
    const std::optional<Vec3> rear = mean_marker(landmarks, {"rump", "tail_tip"});
    const Vec3 ahead = snout && rear ? *snout - *rear : Vec3{};
    const bool level = 2 * squared_length(cross(ahead, up)) > squared_length(ahead);
    if (level || !options.up.empty()) options.forward = nearest_axis_name(level ? ahead : cross(left, up), up);
    return options;
}

}  // namespace sinew
