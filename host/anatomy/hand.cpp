#include "hand.hpp"

#include <unordered_set>

#include "bends.hpp"
#include "evidence.hpp"
#include "rotation.hpp"

namespace sinew::shape {
namespace {

/// In the figure's space.
struct Hand {
    Vec3 wrist;
    Vec3 along, palm;  ///< Unit vectors: toward the fingertips, and out of the palm.
    float length;

    [[nodiscard]] Vec3 across() const { return cross(palm, along); }  ///< Toward the thumb of a left hand.
    [[nodiscard]] Vec3 middle() const { return wrist + along * (length / 2); }
    /// Whether a point is near enough to belong to it.
    [[nodiscard]] bool spans(Vec3 point) const {
        const float share = dot(point - wrist, along) / length;
        return share > -0.1F && share < 1.2F && sinew::length(cross(point - wrist, along)) < 0.75F * length;
    }
};

Hand measure_hand(const Space& space, const Stroke& bone) {
    Hand hand{bone.at, normalized(bone.aim - bone.at), {}, distance(bone.at, bone.aim)};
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

/// The hand's own triangles, in a space in which it runs along y and is about 1 long.
Surface hand_surface(const Surface& body, const Space& space, const Hand& hand, const Affine& from_hand) {
    // Only what is joined to the hand nearby: a thigh may be close, but is seldom touching.
    const Volume& volume = *space.volume;
    const Affine to_view = space.from_body(), to_hand = inverse(from_hand);
    std::vector<std::uint32_t> front{volume.nearest_voxel(map_point(space.to_body, hand.wrist))};
    std::unordered_set<std::uint32_t> own(front.begin(), front.end());
    const std::array<Step, 26> steps = neighbour_steps(volume.grid);
    for (std::size_t k = 0; k < front.size(); ++k) {
        for (const Step step : steps) {
            const std::uint32_t next = volume.voxel_of[volume.cells[front[k]] + step.offset];
            if (next != no_voxel && hand.spans(map_point(to_view, volume.centre(next))) && own.insert(next).second)
                front.push_back(next);
        }
    }
    std::vector<char> kept(body.points.size());
    for (std::size_t k = 0; k < kept.size(); ++k) {
        kept[k] = static_cast<char>(hand.spans(map_point(to_view, body.points[k])) &&
                                    own.contains(volume.voxel_holding(body.points[k])));
    }
    Surface surface;
    for (const Triangle t : std::span(body.triangles).first(body.body_triangles)) {
        if ((kept[t.a] | kept[t.b] | kept[t.c]) == 0) continue;
        for (const std::uint32_t corner : {t.a, t.b, t.c}) {
            const Vec3 point = map_point(to_hand, map_point(to_view, body.points[corner]));
            surface.points.push_back(highest(lowest(point, {0.8F, 0.75F, 0.8F}), {-0.8F, -0.62F, -0.8F}));
            surface.box.add(surface.points.back());
        }
        const auto first = static_cast<std::uint32_t>(surface.points.size() - 3);
        surface.triangles.push_back({first, first + 1, first + 2});
    }
    surface.body_triangles = static_cast<std::uint32_t>(surface.triangles.size());
    return surface;
}

/// Lines from the wrist to each fingertip.
std::vector<Path> trace_fingers(Sketch& sketch, const Space& space, const Hand& hand) {
    constexpr int resolution = 44;  // Cells along the hand: a gap of 4 mm on a person.
    const Affine from_hand{hand.across() * -hand.length, hand.along * hand.length, hand.palm * hand.length,
                           hand.middle()};
    const Surface surface = hand_surface(*sketch.figure.surface, space, hand, from_hand);
    if (surface.triangles.size() < 8) return {};
    const Volume volume = voxelize(sketch.context, surface, resolution);
    if (volume.cells.empty()) return {};
    std::vector<Path> fingers;
    for (const CentreLine& line : trace_centre_lines(volume, volume.nearest_voxel({0, -0.5F, 0}))) {
        const Path& path = line.path;
        const PathPoint end = path.mean(path.length() - 0.16F, path.length() - 0.04F);
        const bool stands_out = line.parent < 0 || (line.prominence > 0.07F && path.length() - line.fork > 0.22F);
        if (stands_out && path.end().y > -0.35F && end.depth < 0.16F && path.length() > 0.42F)
            fingers.push_back(path.mapped(from_hand));
    }
    return fingers;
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
        fingers.push_back(
            Path::through({hand.wrist, hand.middle() + shift, hand.wrist + hand.along * hand.length + shift}));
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

void draw_fingers(Sketch& sketch, const Space& space, int hand_bone) {
    const std::optional<int> wanted = sketch.hints.fingers;
    const Hand hand = measure_hand(space, sketch.strokes[hand_bone]);
    if (wanted == 0 || hand.length < 2 * space.spacing()) return;
    std::vector<Path> fingers = trace_fingers(sketch, space, hand);
    std::optional<Path> thumb = take_thumb(fingers, hand);
    while (fingers.size() > 4) fingers.erase(std::ranges::min_element(fingers, {}, &Path::length));
    if (wanted == 1) thumb.reset();
    if (wanted > 1 && !thumb) {
        const Vec3 root = hand.wrist + hand.along * (0.25F * hand.length);
        const Vec3 heading = normalized(hand.across() + hand.along);
        thumb = Path::through({hand.wrist, root, root + heading * space.run(root, heading, hand.length / 2)});
    }
    const int count = wanted ? std::max(*wanted - 1, 1) : std::max(static_cast<int>(fingers.size()), 1);
    if (count == 1 || count != static_cast<int>(fingers.size())) fingers = spread_fingers(space, hand, count);
    const Vec3 thumb_side = thumb ? thumb->end() - hand.middle() : hand.across();
    const Vec3 across = hand.across() * (dot(thumb_side, hand.across()) < 0 ? -1.0F : 1.0F);
    std::ranges::sort(fingers, std::greater{}, [&](const Path& finger) { return dot(finger.at_share(0.8F), across); });

    if (thumb) {
        const std::vector<Vec3> corners = cut_at_bends(thumb->between(0.28F * thumb->length(), thumb->length()), 3);
        sketch.numbered_chain("thumb", corners, hand_bone, cross(corners.back() - corners.front(), hand.palm - across));
    }
    constexpr std::array names{"index", "middle", "ring", "little"};
    for (std::size_t k = 0; k < fingers.size(); ++k) {
        // Lines draw together in the palm, so the knuckle is found by running the finger itself back.
        const Path& line = fingers[k];
        const Path free = line.between(0.66F * line.length(), line.length());
        const Vec3 back = normalized(free.direction(0, free.length() / 2) + hand.along);
        const Path finger = Path::through({free.start() - back * (0.15F * line.length())}).then(free);
        sketch.numbered_chain(names[fingers.size() == 1 ? 1 : k],
                              {finger.start(), finger.at_share(0.42F), finger.at_share(0.72F), finger.end()}, hand_bone,
                              cross(hand.along, hand.palm));
    }
    sketch.strokes[hand_bone].aim = hand.middle();
    sketch.strokes[hand_bone].tipped = false;
}

}  // namespace sinew::shape
