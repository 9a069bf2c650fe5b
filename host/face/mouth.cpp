// Lengths are in the head's unit. Proportions were set by the jaws of artists' rigs.
#include "face/mouth.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "face/front_view.hpp"
#include "face/mouth_cavity.hpp"

namespace sinew {
namespace {

constexpr float profile_step = 1.0F / 256;

struct ProfileNotch {
    float y = 0, depth = 0;
};

/// The deepest dent in the profile between two heights, with a leaning toward their middle.
ProfileNotch deepest_notch(const HeadSection& section, float low, float high) {
    constexpr int lip_steps = 9;  // The height of a lip.
    const int count = static_cast<int>((high - low) / profile_step) + 1;
    std::vector<float> profile;
    for (int k = -lip_steps; k < count + lip_steps; ++k) profile.push_back(section.front(low + k * profile_step));
    ProfileNotch best{(low + high) / 2};
    for (int k = 0; k < count; ++k) {
        const auto at = profile.begin() + k + lip_steps;
        const float lower = *std::max_element(at - lip_steps, at),
                    upper = *std::max_element(at + 1, at + lip_steps + 1);
        const float off_middle = 2 * (static_cast<float>(k) + 0.5F) / static_cast<float>(count) - 1;
        // A receding lower lip still makes a dent under the line between the two.
        const float dent = std::min(lower, upper) - *at + 0.25F * ((*(at - lip_steps) + *(at + lip_steps)) / 2 - *at);
        const float depth = dent * (1 - off_middle * off_middle / 2);
        if (depth > best.depth) best = {low + static_cast<float>(k) * profile_step, depth};
    }
    return best;
}

/// The front of the lower lip, for lips that meet at this height.
Vec3 lips_at(const HeadSection& section, float y) {
    constexpr float lip = 0.02F;
    return {0, y, std::max(section.front(y), section.front(y - lip))};
}

/// The hinge is well behind the throat on a short mouth, and a little above the line of the lips.
Mouth hinged(const Head& head, Vec3 lips, Vec3 inward, float depth, MouthEvidence evidence) {
    const float to_neck = std::max(dot(-lips, inward), 0.2F);
    const float behind = head.upright() && inward.y == 0 ? 0.1F * depth : std::min(0.5F * depth, 0.3F);
    float reach = std::max(depth + behind, (head.upright() ? 0.76F : 0.72F) * to_neck);
    if (head.plan == Plan::aquatic)
        reach = std::min(reach, std::max(1.15F * to_neck, 0.7F * depth));  // A fish's mouth runs on through its gills.
    const Quat lift = rotation_about({1, 0, 0}, radians(head.upright() && inward.y == 0 ? 10 : 0));
    return {lips, lips + rotate(lift, inward) * reach, evidence};
}

std::optional<Mouth> from_cavity(const Head& head, const HeadSection& level) {
    std::optional<MouthCavity> best;
    HeadSection section = level;
    for (const float degrees : {0.0F, 20.0F, 40.0F, 60.0F, -20.0F}) {
        if (head.upright() ? degrees < 0 || degrees > 20
                           : head.tilt - radians(degrees) > radians(degrees < 0 ? 30 : 65))
            continue;
        const HeadSection trial = level.tilted(radians(degrees));
        std::optional<MouthCavity> cavity = find_cavity(head, trial);
        if (!cavity) continue;
        // Seen aslant, any hollow is a gap.
        cavity->score *= std::cos(radians(degrees) - head.tilt);
        if (best && cavity->score <= best->score) continue;
        best = cavity;
        section = trial;
    }
    if (!best) return {};
    const float depth = distance(best->front, best->back);
    Vec3 lips = best->front;
    const bool shut = best->opening < 0.08F || section.front(lips.y + best->opening / 2) > lips.z;
    if (shut) {
        const float span = std::min(best->high - best->low, 0.12F) / 2 + 0.01F, middle = lips.y + best->opening / 2;
        const Vec3 outer = lips_at(section, deepest_notch(section, middle - span, middle + span).y);
        if (outer.z > lips.z - 0.05F && outer.z < lips.z + 0.3F) lips = outer;
    } else {
        // A lower jaw may jut beyond the upper.
        lips.z = std::clamp(section.front(lips.y - 0.02F), lips.z, lips.z + depth);
    }
    const Vec3 inward =
        shut && head.upright() && depth < 0.6F ? Vec3{0, 0, -1} : section.to_head(normalized(best->back - lips));
    return hinged(head, section.to_head(lips), inward, distance(lips, best->back), MouthEvidence::cavity);
}

/// The box of the small shells that lie across the midline behind the lips.
Box hidden_teeth(const Head& head, const HeadSection& section) {
    Box teeth;
    for (const Box& box : head.shell_boxes) {
        if (box.empty() || box.longest_side() > 0.7F || box.size().y > 1.2F * box.size().x) continue;
        const Vec3 middle = box.centre();
        const float behind = section.front(middle.y) - box.high.z;
        if (box.low.x < -0.02F && box.high.x > 0.02F && middle.y > -0.3F && middle.y < 0.45F && box.high.z > 0.2F &&
            behind > 0 && behind < 0.25F)
            teeth.add(box);
    }
    return teeth;
}

/// The height of the darkest thin line across the middle of the face, if it is painted with one.
std::optional<float> painted_line(const Head& head, float low, float high) {
    constexpr float half_width = 0.06F, margin = 0.04F, least_contrast = 0.06F;
    const FrontView view(head, {{-half_width, low - margin, 0}, {half_width, high + margin, 3}}, profile_step);
    const std::vector<Vec3> colours = view.colours();
    std::vector<float> rows(view.height());
    for (std::size_t pixel = 0; pixel < colours.size(); ++pixel)
        rows[pixel / view.width()] += colours[pixel].y / view.width();
    const int reach = static_cast<int>(margin / profile_step);
    std::optional<float> line;
    float best = least_contrast;
    for (int row = reach; row + reach < view.height(); ++row) {
        const float contrast = std::min(rows[row - reach], rows[row + reach]) - rows[row];
        if (contrast > best) line = view.position(row * view.width()).y;
        best = std::max(best, contrast);
    }
    return line;
}

/// The span of heights in which a person's lips meet: between the nose and the chin.
std::pair<float, float> lip_heights(const HeadSection& section) {
    constexpr float least_nose = 0.03F;
    float nose = 0.45F, prominence = least_nose;
    for (float y = 0; y < 0.65F; y += 2 * profile_step) {
        const float here = section.front(y) -
                           (section.front(y + 0.2F) + std::max(section.front(y - 0.12F), section.front(y) - 0.15F)) / 2;
        const float likely = here * (1 - std::abs(y - 0.3F));
        if (likely > prominence) nose = y;
        prominence = std::max(prominence, likely);
    }
    float chin = nose;
    const float face = std::min(section.front(nose), section.front(nose - 0.12F));
    while (chin > std::max(nose - 0.6F, -0.4F) && section.front(chin) > 0.68F * face) chin -= profile_step;
    return {std::lerp(chin, nose, 0.42F), std::lerp(chin, nose, 0.74F)};
}

Mouth shut_mouth_of_person(const Head& head, const HeadSection& section) {
    constexpr float least_crease = 0.008F;
    const Box teeth = hidden_teeth(head, section);
    const auto [low, high] =
        teeth.empty() ? lip_heights(section) : std::pair(teeth.centre().y - 0.05F, teeth.centre().y + 0.05F);
    ProfileNotch notch = deepest_notch(section, low, high);
    MouthEvidence evidence = teeth.empty() ? MouthEvidence::crease : MouthEvidence::teeth;
    if (notch.depth < least_crease) {
        const std::optional<float> line = painted_line(head, low - 0.05F, high + 0.05F);
        notch.y = line.value_or((low + high) / 2);
        if (teeth.empty()) evidence = line ? MouthEvidence::paint : MouthEvidence::proportion;
    }
    return hinged(head, lips_at(section, notch.y), {0, 0, -1}, 0, evidence);
}

/// The lower jaw is the lowest third of the snout.
std::optional<Mouth> shut_mouth_of_animal(const Head& head, const HeadSection& level) {
    constexpr float jaw_fraction = 0.35F, least_crease = 0.015F;
    const HeadSection section = level.tilted(head.tilt);
    Vec3 nose{0, 0, HeadSection::nothing};
    for (float y = -0.5F; y < 0.5F; y += 4 * profile_step) {
        if (const float z = section.front(y); z - std::abs(y) / 2 > nose.z - std::abs(nose.y) / 2) nose = {0, y, z};
    }
    if (nose.z <= 0) return {};
    // From the underside of the solid that the nose leads into.
    const auto lip_line = [&](float fraction) {
        const std::vector<SkinCrossing> column = section.column(fraction * nose.z);
        const auto under = std::ranges::min_element(column, {}, [&](SkinCrossing crossing) {
            return crossing.faces_up ? Box::far : std::abs(crossing.y - fraction * nose.y + 0.1F);
        });
        const bool whole = under != column.end() && under != column.begin();
        return Vec3{0, whole ? std::lerp(under->y, std::min((under - 1)->y, under->y + 0.8F), jaw_fraction) : nose.y,
                    fraction * nose.z};
    };
    const Vec3 near = lip_line(0.88F), far = lip_line(0.55F);
    const ProfileNotch notch = deepest_notch(section, near.y - 0.08F, near.y + 0.08F);
    const bool creased = notch.depth > least_crease;
    const Vec3 inward = normalized({0, std::clamp((far.y - near.y) / (near.z - far.z), -0.3F, 0.3F), -1});
    return hinged(head, section.to_head(lips_at(section, creased ? notch.y : near.y)), section.to_head(inward), 0,
                  creased ? MouthEvidence::crease : MouthEvidence::proportion);
}

}  // namespace

std::optional<Mouth> find_mouth(const Head& head) {
    const HeadSection section(head);
    std::optional<Mouth> mouth = from_cavity(head, section);
    constexpr float shortest_snout = 0.95F;  // A person's nose is about 0.7 ahead of the neck.
    if (!mouth && head.upright() && std::max(section.front(0), section.front(0.2F)) < shortest_snout)
        mouth = shut_mouth_of_person(head, section);
    const bool jawed = head.plan != Plan::hexapod && head.plan != Plan::octopod;
    if (!mouth && jawed) mouth = shut_mouth_of_animal(head, section);
    if (mouth && !head.upright() && head.is_on_body(mouth->lips)) mouth.reset();
    if (!head.markers.mouth) return mouth;

    constexpr float same_place = 0.12F;
    const Vec3 lips = *head.markers.mouth;
    if (mouth && mouth->has_inside() && distance(lips, mouth->lips) < same_place)
        return Mouth{lips, mouth->hinge, mouth->evidence};
    return hinged(head, lips, {0, std::sin(head.tilt), -std::cos(head.tilt)}, 0, MouthEvidence::marker);
}

}  // namespace sinew
