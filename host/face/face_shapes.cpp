// Each shape is a smooth field round the mouth or an eye, scaled to that feature.
#include "face/face_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/rotation.hpp"
#include "core/smoothstep.hpp"
#include "face/eyes.hpp"
#include "face/jaw.hpp"
#include "io/gltf/skin/face_targets.hpp"

namespace sinew {
namespace {

/// One point of the head, in its space.
struct FacePoint {
    std::uint32_t index = 0;  ///< In the surface.
    Vec3 at;
    std::uint32_t shell = 0;
    float shell_bottom = 0;
    float jaw = 0;      ///< Its weight on the jaw.
    bool skin = false;  ///< As in `FaceFeatures`, but not a tooth.
};

using FaceField = std::function<Vec3(const FacePoint&)>;
using FaceFields = std::vector<std::pair<std::string, FaceField>>;

/// 1 at the centre, and 0 from the ellipsoid on.
float bump(Vec3 offset, Vec3 radii) {
    const float rest = std::max(1 - squared_length({offset.x / radii.x, offset.y / radii.y, offset.z / radii.z}), 0.0F);
    return rest * rest;
}

/// Moves the skin round `centre`, and none of it across the midline unless `side` is 0.
FaceField offset_field(Vec3 centre, Vec3 radii, Vec3 offset, float side = 0) {
    return [=](const FacePoint& point) {
        const float own = side == 0 ? 1 : smoothstep(side * point.at.x, -radii.x / 3, radii.x / 3);
        return point.skin ? offset * (bump(point.at - centre, radii) * own) : Vec3{};
    };
}

FaceField blend_of(const FaceFields& fields, std::initializer_list<std::pair<std::string, float>> parts) {
    std::vector<std::pair<FaceField, float>> terms;
    for (const auto& [name, amount] : parts)
        terms.emplace_back(std::ranges::find(fields, name, &FaceFields::value_type::first)->second, amount);
    return [terms](const FacePoint& point) {
        Vec3 sum;
        for (const auto& [field, amount] : terms) sum += field(point) * amount;
        return sum;
    };
}

/// Lengths are in half widths of the mouth. `corners` are the left and the right.
void add_mouth_fields(FaceFields& fields, const Affine& jaw, const std::array<Vec3, 2>& corners) {
    const Vec3 lips = map_point(jaw, {0, 0, 1});
    const float w = distance(corners[0], corners[1]) / 2;
    const Affine open = rotation_about_point(rotation_about(normalized(jaw.x), radians(16)), jaw.origin);
    fields.emplace_back("jawOpen", [=](const FacePoint& p) { return (map_point(open, p.at) - p.at) * p.jaw; });
    fields.emplace_back("jawForward", [=](const FacePoint& p) { return Vec3{0, 0, 0.25F * w * p.jaw}; });
    for (const float side : {1.0F, -1.0F}) {
        const std::string name = side > 0 ? "Left" : "Right";
        const Vec3 corner = corners[side > 0 ? 0 : 1], radii = Vec3{1.3F, 1.4F, 1.6F} * w;
        fields.emplace_back("jaw" + name, [=](const FacePoint& p) { return Vec3{0.3F * side * w * p.jaw, 0, 0}; });
        fields.emplace_back("mouthSmile" + name,
                            offset_field(corner, radii, Vec3{0.22F * side, 0.34F, -0.16F} * w, side));
        fields.emplace_back("mouthFrown" + name,
                            offset_field(corner, radii, Vec3{0.05F * side, -0.28F, -0.04F} * w, side));
        fields.emplace_back("mouthStretch" + name,
                            offset_field(corner, radii, Vec3{0.28F * side, -0.04F, -0.14F} * w, side));
    }
    const auto on_lips = [=](const FacePoint& p) { return p.skin ? bump(p.at - lips, Vec3{2.4F, 1.2F, 2} * w) : 0; };
    fields.emplace_back(
        "mouthPucker", [=](const FacePoint& p) { return Vec3{-0.55F * (p.at.x - lips.x), 0, 0.32F * w} * on_lips(p); });
    fields.emplace_back("mouthFunnel", [=](const FacePoint& p) {
        const float apart = (1 - 2 * p.jaw) * bump(p.at - lips, Vec3{1.1F, 0.9F, 1.2F} * w);
        return Vec3{-0.35F * (p.at.x - lips.x), 0.16F * w * apart, 0.25F * w} * on_lips(p);
    });
    fields.emplace_back("aa", blend_of(fields, {{"jawOpen", 0.7F}}));
    fields.emplace_back(
        "ih", blend_of(fields, {{"jawOpen", 0.18F}, {"mouthStretchLeft", 0.7F}, {"mouthStretchRight", 0.7F}}));
    fields.emplace_back("ou", blend_of(fields, {{"jawOpen", 0.15F}, {"mouthPucker", 0.7F}, {"mouthFunnel", 0.3F}}));
    fields.emplace_back(
        "ee", blend_of(fields, {{"jawOpen", 0.38F}, {"mouthStretchLeft", 0.45F}, {"mouthStretchRight", 0.45F}}));
    fields.emplace_back("oh", blend_of(fields, {{"jawOpen", 0.5F}, {"mouthFunnel", 0.9F}}));
}

bool is_on_ball(const Eye& eye, const FacePoint& point) {
    return std::ranges::count(eye.shells, point.shell) > 0;
}

/// The lids meet a quarter of the way up. Over a ball they bulge forward, and the ball draws back from their flat
/// faces. An eye with no lids is itself drawn into a line.
Vec3 blink_at(const Eye& eye, const FacePoint& point) {
    constexpr float meeting = 0.25F, overlap = 0.08F, line = 0.06F;  // Of the opening's height.
    constexpr float retreat = 0.2F;                                  // Of the ball's radius.
    const Vec3 size = eye.opening.size(), at = point.at;
    const float radius = eye.lidded ? eye.ball.size().x / 2 : size.x / 2;
    if (is_on_ball(eye, point) && eye.lidded) return {0, 0, -retreat * radius};
    if (!point.skin && !is_on_ball(eye, point)) return {};
    if (point.shell_bottom > eye.opening.high.y + (eye.lidded ? 0.1F : -0.2F) * size.y) return {};  // A brow.
    const auto [low, high] = eye.lids_at(at.x);
    const float seam = std::lerp(low, high, meeting), held = eye.lidded ? 0.25F * size.y : 0;
    const float fade = std::max(size.y, size.x / 2),
                near = 1 - smoothstep(eye.opening.low.z - at.z, radius, 2 * radius);
    const bool upper = at.y > (low + high) / 2;
    const float beyond = upper ? at.y - high : low - at.y;
    float drop = (seam - std::clamp(at.y, low, high)) * (eye.lidded ? 1 : 1 - line);
    if (eye.lidded) drop += (upper ? -overlap : overlap) * (high - low);
    drop *= near * (1 - std::clamp((beyond - held) / (upper ? fade : fade / 2), 0.0F, 1.0F));
    const auto bulge = [&](float y) {
        const Vec3 offset = Vec3{at.x, y, 0} - eye.ball.centre();
        return std::sqrt(std::max(radius * radius - offset.x * offset.x - offset.y * offset.y, 0.0F));
    };
    if (!eye.lidded) return {0, drop, 0};
    const float ball_front = eye.ball.high.z - radius + bulge(at.y + drop);
    return {0, drop, std::clamp(ball_front - at.z, 0.0F, std::abs(drop))};
}

/// A ball turns, and a painted eye slides within its lids. `direction` is a unit vector across the view.
FaceField gaze_field(const Eye& eye, Vec3 direction) {
    const Vec3 size = eye.opening.size(), centre = eye.ball.centre();
    const Vec3 pivot{centre.x, centre.y, eye.ball.high.z - eye.ball.size().x / 2};
    const Affine rotation = rotation_about_point(rotation_about(cross({0, 0, 1}, direction), radians(20)), pivot);
    if (eye.lidded)
        return [=](const FacePoint& p) { return is_on_ball(eye, p) ? map_point(rotation, p.at) - p.at : Vec3{}; };
    return [=](const FacePoint& p) {
        const float moved = eye.shells.empty()
                                ? (p.skin ? bump(p.at - eye.opening.centre(), {size.x, size.y, size.x}) : 0)
                                : (is_on_ball(eye, p) ? 1 : 0);
        return Vec3{direction.x * size.x, direction.y * size.y, 0} * (0.15F * moved);
    };
}

/// Lengths are in widths of the eye.
void add_eye_fields(FaceFields& fields, const std::vector<Eye>& eyes) {
    for (const Eye& eye : eyes) {
        const float side = &eye == eyes.data() ? 1 : -1, e = eye.opening.size().x;
        const std::string name = side > 0 ? "Left" : "Right";
        fields.emplace_back("eyeBlink" + name, [eye](const FacePoint& p) { return blink_at(eye, p); });
        fields.emplace_back("eyeWide" + name,
                            [eye](const FacePoint& p) { return Vec3{0, -0.2F * blink_at(eye, p).y, 0}; });
        fields.emplace_back("eyeLookUp" + name, gaze_field(eye, {0, 1, 0}));
        fields.emplace_back("eyeLookDown" + name, gaze_field(eye, {0, -1, 0}));
        fields.emplace_back("eyeLookOut" + name, gaze_field(eye, {side, 0, 0}));
        fields.emplace_back("eyeLookIn" + name, gaze_field(eye, {-side, 0, 0}));
        const Vec3 brow{eye.opening.centre().x, eye.opening.high.y + 0.55F * e, eye.opening.high.z};
        const Vec3 along{0.5F * side * e, 0, 0}, radii = Vec3{1.1F, 0.8F, 1.5F} * e;
        fields.emplace_back("browDown" + name,
                            offset_field(brow - along / 2, radii, Vec3{-0.08F * side, -0.2F, 0.03F} * e, side));
        fields.emplace_back("browOuterUp" + name, offset_field(brow + along, radii, {0, 0.22F * e, 0}, side));
    }
    const Box &left = eyes[0].opening, &right = eyes[1].opening;
    const float e = left.size().x;
    const Vec3 between{(left.low.x + right.high.x) / 2, left.high.y + 0.55F * e, left.high.z};
    fields.emplace_back("browInnerUp", offset_field(between, {left.centre().x - right.centre().x, 0.8F * e, 1.5F * e},
                                                    {0, 0.26F * e, 0}));
}

/// At the markers, or else below the inner half of each eye.
std::array<Vec3, 2> mouth_corners(const Head& head, const Affine& jaw, const std::vector<Eye>& eyes) {
    if (head.markers.corners[0]) return {*head.markers.corners[0], *head.markers.corners[1]};
    const float by_jaw = 0.27F * length(jaw.z);
    const float by_eyes = eyes.empty() ? by_jaw : 0.39F * (eyes[0].opening.centre().x - eyes[1].opening.centre().x);
    const float half = std::clamp(by_eyes, 0.7F * by_jaw, 1.5F * by_jaw);
    const Vec3 middle = map_point(jaw, {0, 0, 1}) - Vec3{0, 0, half / 2};
    return {middle + Vec3{half, 0, 0}, middle - Vec3{half, 0, 0}};
}

/// The mesh's own shape for `name`, or one side of its shape for both eyes, or its open vowel for the jaw.
std::optional<MorphShape> own_shape(Context& context, const Head& head, const FaceTargets& own,
                                    const std::string& name) {
    const bool halved = name.starts_with("eyeBlink") && !own.contains(name);
    const auto found = own.find(halved ? "blink" : (name == "jawOpen" && !own.contains(name) ? "aa" : name));
    if (found == own.end()) return {};
    MorphShape shape = stored_morph_shape(context, head.model.asset, head.model.mesh, found->second.front().name);
    shape.name = name;
    for (std::size_t point = 0; halved && point < shape.offsets.size(); ++point) {
        if ((head.local(head.body.surface.welded[point]).x > 0) != name.ends_with("Left")) shape.offsets[point] = {};
    }
    return shape;
}

}  // namespace

std::vector<MorphShape> face_shapes(Context& context, const Head& head, const Affine& jaw) {
    constexpr float reach = 2.5F;  // No field goes farther from the head's joint.
    const Surface& surface = head.body.surface;
    const Affine local_jaw = head.from_body * jaw;
    const FaceTargets own = face_targets(context, head.model.asset);
    if (own.contains("jawOpen") && (head.markers.mouth || head.markers.pupils[0] || head.markers.corners[0])) {
        context.warnings.emplace_back(
            "The face shapes that it has already are kept, so the markers do not move them. "
            "To make them anew, rig the model as it was before it had them.");
    }
    const FaceFeatures features = find_face_features(head, map_point(local_jaw, {0, 0, 1}));
    FaceFields fields;
    add_mouth_fields(fields, local_jaw, mouth_corners(head, local_jaw, features.eyes));
    if (!features.eyes.empty()) add_eye_fields(fields, features.eyes);
    const bool blinks = own.contains("blink") || own.contains("eyeBlinkLeft");
    if (blinks && features.eyes.empty()) fields.insert(fields.end(), {{"eyeBlinkLeft", {}}, {"eyeBlinkRight", {}}});
    if (!blinks && (features.eyes.empty() || features.guessed)) {
        context.warnings.push_back(std::string(features.guessed ? "The eyes were placed by proportion."
                                                                : "No eyes were found, so it cannot blink.") +
                                   R"( Mark them as "pupil_l" and "pupil_r" with --landmarks.)");
    }

    const JawSkin mouth = jaw_skin(head.body, jaw);
    const Affine to_jaw = inverse(jaw);
    std::vector<FacePoint> points;
    for (std::uint32_t index = 0; index < surface.points.size(); ++index) {
        const Vec3 at = head.local(index), in_jaw = map_point(to_jaw, surface.points[index]);
        const bool tooth = mouth.loose[index] && std::abs(in_jaw.y) < 0.3F && in_jaw.z < 1;
        const std::uint32_t shell = surface.shell_of[index];
        // A loose shell that lies by a bone of the body, and not in the mouth, is an arm or a piece of armour.
        const bool on_jaw = mouth.weights[index] > 0 && (!mouth.loose[index] || (tooth && std::abs(in_jaw.x) < 0.5F));
        if (length(at) < reach && (on_jaw || !head.is_on_body(at)))
            points.push_back({index, at, shell, head.shell_boxes[shell].low.y, mouth.weights[index],
                              features.skin[shell] && !tooth});
    }
    const Affine to_world = rigid_transform(surface.frame.orientation, {}) * head.to_body;
    std::vector<MorphShape> shapes;
    std::vector<Vec3> offsets(surface.points.size());
    for (const auto& [name, field] : fields) {
        if (own.contains(name) && own.at(name).front().name == name) continue;
        if (std::optional<MorphShape> copy = own_shape(context, head, own, name)) {
            shapes.push_back(std::move(*copy));
        } else if (field && !(name.starts_with("eyeLook") && own.contains("lookUp"))) {
            for (const FacePoint& point : points)
                offsets[point.index] = map_vector(to_world, field(point)) * surface.frame.length;
            MorphShape& shape = shapes.emplace_back(MorphShape{name});
            for (const std::uint32_t point : surface.welded) shape.offsets.push_back(offsets[point]);
        }
    }
    return shapes;
}

}  // namespace sinew
