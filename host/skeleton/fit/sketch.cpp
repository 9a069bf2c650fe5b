#include "skeleton/fit/sketch.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "skeleton/fit/evidence.hpp"

namespace sinew::shape {

std::vector<std::string> numbered(const std::string& stem, std::size_t count) {
    std::vector<std::string> roles;
    for (std::size_t k = 1; k <= count; ++k) roles.push_back(stem + "_" + std::to_string(k));
    return roles;
}

int Sketch::chain(const std::vector<std::string>& roles, const std::vector<Vec3>& corners, int parent, Vec3 hinge) {
    for (std::size_t k = 0; k < roles.size(); ++k) {
        strokes.push_back({roles[k], parent, corners[k], corners[k + 1], hinge, k + 1 == roles.size()});
        parent = static_cast<int>(strokes.size()) - 1;
    }
    return parent;
}

int Sketch::numbered_chain(const std::string& stem, const std::vector<Vec3>& corners, int parent, Vec3 hinge) {
    return chain(numbered(stem, corners.size() - 1), corners, parent, hinge);
}

void Sketch::on_both_sides(const Pair& pair, const std::function<void(const Space&, const Limb&)>& draw) {
    for (const std::optional<Limb>& limb : pair.sides) {
        if (limb) drawn_.push_back(limb->root());
    }
    const std::size_t left = strokes.size();
    if (pair.sides[0]) draw(figure.space, *pair.sides[0]);
    const std::size_t right = strokes.size();
    if (pair.mirrored) {
        for (std::size_t k = left; k < right; ++k) {
            Stroke twin = strokes[k];
            if (twin.parent >= static_cast<int>(left)) twin.parent += static_cast<int>(right - left);
            strokes.push_back(twin);
        }
    } else if (pair.sides[1]) {
        draw(figure.space.other_side(), *pair.sides[1]);
    }
    for (std::size_t k = left; k < strokes.size(); ++k) {
        Stroke& stroke = strokes[k];
        stroke.role += k < right ? "_l" : "_r";
        if (k < right) continue;
        stroke.at = mirrored(stroke.at);
        stroke.aim = mirrored(stroke.aim);
        stroke.hinge = -mirrored(stroke.hinge);  // An axis of turning, which a mirror reverses.
    }
}

void Sketch::leave_no_spares() {
    for (const Pair& pair : figure.pairs) drawn_.push_back(pair.limb().root());
}

bool Sketch::drawn(const Pair& pair) const {
    return std::ranges::any_of(pair.sides, [&](const std::optional<Limb>& limb) {
        return limb && std::ranges::any_of(drawn_, [&](Vec3 root) { return distance(root, limb->root()) < 1e-4F; });
    });
}

int Sketch::find(const std::string& role) const {
    const auto found = std::ranges::find(strokes, role, &Stroke::role);
    return found == strokes.end() ? -1 : static_cast<int>(found - strokes.begin());
}

int Sketch::trunk_bone_near(Vec3 point) const {
    int nearest = 0;
    float least = Box::far;
    for (int k = 0; k < static_cast<int>(strokes.size()); ++k) {
        const Stroke& stroke = strokes[k];
        const auto begins = [&](const char* stem) { return stroke.role.starts_with(stem); };
        if (std::ranges::none_of(std::array{"hips", "spine", "neck", "head", "tail"}, begins)) continue;
        if (const float gap = distance(point, nearest_on_segment(point, stroke.at, stroke.aim)); gap < least) {
            least = gap;
            nearest = k;
        }
    }
    return nearest;
}

Skeleton Sketch::finish() const {
    const Affine& to_body = figure.space.to_body;
    Skeleton skeleton;
    for (const Stroke& stroke : strokes) {
        const Vec3 span = stroke.aim - stroke.at;
        const Vec3 along = squared_length(span) > 1e-12F ? normalized(span) : upward;
        const Vec3 square = stroke.hinge - along * dot(stroke.hinge, along);
        const Vec3 x = map_vector(to_body, squared_length(square) > 1e-6F ? normalized(square) : perpendicular(along));
        const Vec3 y = map_vector(to_body, along);
        Joint joint{stroke.role, stroke.role, stroke.parent, map_point(to_body, stroke.at),
                    rotation_to_axes(x, y, cross(x, y))};
        if (stroke.tipped) joint.tip = map_point(to_body, stroke.at + along * std::max(length(span), 0.004F));
        skeleton.joints.push_back(std::move(joint));
    }
    return skeleton;
}

Vec3 hinge_of(const std::vector<Vec3>& corners, Vec3 usual) {
    Vec3 sum;
    for (std::size_t k = 2; k < corners.size(); ++k) {
        const Vec3 turn = cross(normalized(corners[k - 1] - corners[k - 2]), normalized(corners[k] - corners[k - 1]));
        sum += dot(turn, usual) < 0 ? -turn : turn;
    }
    // A bend of under 20 degrees is as likely the line's noise as the limb's pose.
    return normalized(lerp(normalized(usual), normalized(sum), rises(length(sum), 0.35F, 0.7F)));
}

}  // namespace sinew::shape
