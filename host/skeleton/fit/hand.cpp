#include "skeleton/fit/hand.hpp"

#include "core/rotation.hpp"
#include "skeleton/fit/digits.hpp"
#include "skeleton/fit/limb_features.hpp"
#include "skeleton/trace/bends.hpp"

namespace sinew::skeleton {
namespace {

/// In the figure's space.
struct Hand {
    Vec3 wrist;
    Vec3 along, palm;  ///< Unit vectors: toward the fingertips, and out of the palm.
    float length;

    [[nodiscard]] Vec3 across() const { return cross(palm, along); }  ///< Toward the thumb of a left hand.
    [[nodiscard]] Vec3 middle() const { return wrist + along * (length / 2); }
};

Hand measure_hand(const Space& space, const DraftBone& bone) {
    Hand hand{bone.at, normalized(bone.aim - bone.at), {}, distance(bone.at, bone.aim)};
    // The arm's line ends in the farthest corner of a mitten, so the hand is aimed anew through its own middle.
    Vec3 interior = lerp(bone.at, bone.aim, 0.45F);
    const Vec3 sideways = perpendicular(hand.along);
    for (const Vec3 ray : {sideways, cross(sideways, hand.along), sideways}) {
        // A ray that does not come out has run into a thigh that the hand is grown onto.
        const float limit = 0.6F * hand.length;
        if (std::max(space.run(interior, ray, limit), space.run(interior, -ray, limit)) <
            0.9F * limit - space.spacing())
            interior = space.middle(interior, ray, limit);
    }
    hand.along = normalized(interior - hand.wrist);
    hand.length = std::max(dot(bone.aim - bone.at, hand.along), 0.7F * hand.length);
    // The palm is the thin way through the hand. It usually faces the floor in a T pose, and the thigh when it hangs.
    Vec3 usual = normalized(cross(hand.along, onward));
    if (squared_length(usual) == 0) usual = -upward;
    const Vec3 side = cross(usual, hand.along), centre = hand.wrist + hand.along * (0.35F * hand.length);
    float cosine = 0.3F, sine = 0;
    for (int k = 0; k < 12; ++k) {
        const float angle = pi * static_cast<float>(k) / 12;
        const Vec3 ray = usual * std::cos(angle) + side * std::sin(angle);
        const float width =
            (space.run(centre, ray, hand.length / 2) + space.run(centre, -ray, hand.length / 2)) / hand.length;
        cosine -= width * std::cos(2 * angle);
        sine -= width * std::sin(2 * angle);
    }
    const float twice = std::atan2(sine, cosine), angle = (twice < -0.75F * pi ? twice + 2 * pi : twice) / 2;
    hand.palm = usual * std::cos(angle) + side * std::sin(angle);
    return hand;
}

/// Each from where it parts from the others to its tip.
std::vector<Path> trace_fingers(const Surface& surface, const Space& space, const Hand& hand) {
    const Affine from_hand{hand.across() * -hand.length, hand.along * hand.length, hand.palm * hand.length, hand.wrist};
    std::vector<Path> fingers = find_digits(surface, inverse(space.to_body * from_hand));
    for (Path& finger : fingers) finger = finger.mapped(from_hand);
    return fingers;
}

/// A digit, run back into the hand until it is `level` from the wrist, and at least a little.
Path from_knuckle(const Path& digit, const Hand& hand, float level, float straightening) {
    const Vec3 start = digit.start(), inward = normalized(hand.wrist - start);
    const Vec3 back = normalized(digit.direction(0.7F * digit.length(), 0) + inward * straightening);
    const float run = std::max(distance(start, hand.wrist) - level, 0.08F * hand.length);
    return Path::through({start + back * run}).then(digit);
}

/// A hand whose fingers cannot be told apart gets them side by side.
std::vector<Path> spread_fingers(const Space& space, const Hand& hand, int count) {
    const Vec3 centre = hand.wrist + hand.along * (0.6F * hand.length);
    const float near = space.run(centre, hand.across(), 0.3F * hand.length),
                far = space.run(centre, -hand.across(), 0.3F * hand.length);
    std::vector<Path> fingers;
    for (int k = 0; k < count; ++k) {
        const Vec3 shift =
            hand.across() * (near - (near + far) * (static_cast<float>(k) + 0.5F) / static_cast<float>(count));
        fingers.push_back(Path::through({centre + shift, hand.wrist + hand.along * hand.length + shift}));
    }
    return fingers;
}

/// Takes the thumb out of `fingers`, if one of them is much shorter than the rest and off to a side.
std::optional<Path> take_thumb(std::vector<Path>& fingers, const Hand& hand) {
    if (fingers.size() < 2) return {};
    const auto ahead = [&](const Path& finger) { return dot(finger.end() - hand.wrist, hand.along); };
    const auto thumbness = [&](const Path& finger) {
        const Vec3 heading = normalized(finger.end() - hand.wrist);
        return length(cross(heading, hand.along)) + 0.1F * dot(heading, hand.across()) - ahead(finger) / hand.length;
    };
    const auto thumb = std::ranges::max_element(fingers, {}, thumbness);
    if (fingers.size() < 5 && ahead(*thumb) > 0.75F * ahead(*std::ranges::max_element(fingers, {}, ahead))) return {};
    Path found = std::move(*thumb);
    fingers.erase(thumb);
    return found;
}

}  // namespace

void draw_fingers(SkeletonBuilder& builder, const Space& space, int hand_bone, bool holding) {
    const std::optional<int> wanted = builder.hints.fingers;
    const Hand hand = measure_hand(space, builder.bones[hand_bone]);
    if (wanted == 0 || !(hand.length > 2 * space.spacing())) return;
    std::vector<Path> fingers = trace_fingers(*builder.figure.surface, space, hand);
    // The guard of a sword and the rim of a shield stand out from a fist as fingers would.
    const float stoutness = space.depth(hand.wrist + hand.along * (0.4F * hand.length)) / hand.length;
    if (!wanted && (holding ? stoutness > 0.2F : fingers.size() < 3 && stoutness > 0.31F)) {
        // A ball or a fist has no finger to bend, and no direction of its own.
        DraftBone& bone = builder.bones[hand_bone];
        bone.aim = bone.at + normalized(bone.at - builder.bones[bone.parent].at) * hand.length;
        return;
    }
    std::optional<Path> thumb = take_thumb(fingers, hand);
    while (fingers.size() > 4) fingers.pop_back();
    if (wanted == 1) thumb.reset();
    if (wanted > 1 && !thumb) {
        const Vec3 root = hand.wrist + hand.along * (0.25F * hand.length);
        const Vec3 heading = normalized(hand.across() + hand.along);
        thumb = Path::through({root, root + heading * space.run(root, heading, hand.length / 2)});
    }
    const int count = wanted ? std::max(*wanted - 1, 1) : std::max(static_cast<int>(fingers.size()), 1);
    if (count == 1 || count != static_cast<int>(fingers.size())) fingers = spread_fingers(space, hand, count);
    const Vec3 thumb_side = thumb ? thumb->end() - hand.middle() : hand.across();
    const Vec3 across = hand.across() * (dot(thumb_side, hand.across()) < 0 ? -1.0F : 1.0F);
    std::ranges::sort(fingers, std::greater{}, [&](const Path& finger) { return dot(finger.at_share(0.8F), across); });

    if (thumb) {
        const std::vector<Vec3> corners = cut_evenly(from_knuckle(*thumb, hand, 0.17F * hand.length, 1), 3);
        builder.numbered_chain("thumb", corners, hand_bone,
                               cross(corners.back() - corners.front(), hand.palm - across));
    }
    constexpr std::array names{"index", "middle", "ring", "little"};
    for (std::size_t k = 0; k < fingers.size(); ++k) {
        const Path finger = from_knuckle(fingers[k], hand, 0.5F * hand.length, 0.3F);
        builder.numbered_chain(names[fingers.size() == 1 ? 1 : k],
                               {finger.start(), finger.at_share(0.42F), finger.at_share(0.72F), finger.end()},
                               hand_bone, cross(hand.along, hand.palm));
    }
    builder.bones[hand_bone].aim = hand.middle();
    builder.bones[hand_bone].tipped = false;
}

}  // namespace sinew::skeleton
