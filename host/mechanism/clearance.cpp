#include "mechanism/clearance.hpp"

#include "core/rotation.hpp"

namespace sinew::mechanism {
namespace {

constexpr float rest_contact_distance = 0.006F;  // Of the model's longest side.
constexpr float knuckle_fraction = 0.18F;        // Of a part's radius about its axis.

/// Steps of five degrees, or a twentieth of a slider's travel.
int steps_to(const Articulation& motion, float end) {
    return motion.type == "slider" ? 20 : std::clamp(static_cast<int>(std::ceil(std::abs(end) / 5 - 0.01F)), 1, 144);
}

bool is_buried(const RigidShape& shape, Vec3 point) {
    return std::ranges::all_of(std::array{x_axis, y_axis, z_axis, -x_axis, -y_axis, -z_axis}, [&](Vec3 direction) {
        return shape.bvh.blocks(point, point + direction * 2 + Vec3{0.013F, 0.017F, 0.011F});
    });
}

bool are_equal(const Affine& a, const Affine& b) {
    return distance(a.x, b.x) + distance(a.y, b.y) + distance(a.origin, b.origin) < 1e-5F;
}

}  // namespace

Clearance::Clearance(const Mesh& mesh, const Machine& machine) : machine_(machine) {
    const std::vector<Joint>& joints = machine.skeleton.joints;
    const Box box = bounding_box(mesh.points);
    origin_ = box.centre();
    size_ = box.longest_side() > 0 ? box.longest_side() : 1;
    std::vector<std::vector<Vec3>> corners(joints.size());
    for (const Triangle& t : mesh.triangles) {
        for (const std::uint32_t point : {t.a, t.b, t.c}) {
            corners[machine.joint_of[t.a]].push_back((mesh.points[point] - origin_) / size_);
        }
    }
    knuckles_.resize(joints.size());
    for (std::size_t k = 0; k < joints.size(); ++k) {
        for (const Vec3 corner : corners[k]) {
            if (machine.motions[k].type == "slider") break;
            knuckles_[k] = std::max(knuckles_[k], knuckle_fraction * radius_of(k, corner));
        }
        parts_.push_back(make_shape(std::move(corners[k]), k == 0 ? 2000 : 600));
    }
}

std::vector<JointSetting> Clearance::extremes(int joint) const {
    const Articulation& motion = machine_.motions[joint];
    if (motion.driver >= 0 || motion.type == "fixed" || motion.type == "piston") return {};
    if (motion.type == "wheel") return {{360}};
    if (motion.type != "ball") return {{motion.least}, {motion.most}};
    std::vector<JointSetting> ends(8, {motion.most});
    for (std::size_t k = 0; k < ends.size(); ++k) ends[k].heading = 45 * static_cast<float>(k);
    return ends;
}

std::vector<Affine> Clearance::transforms_at(int joint, JointSetting setting) const {
    std::vector<JointSetting> settings(parts_.size());
    settings[joint] = setting;
    std::vector<Affine> transforms = machine_skinning_matrices(machine_, settings);
    for (Affine& motion : transforms) motion.origin = (map_point(motion, origin_) - origin_) / size_;
    return transforms;
}

float Clearance::radius_of(std::size_t joint, Vec3 point) const {
    const Vec3 pivot = (machine_.skeleton.joints[joint].position - origin_) / size_;
    const Articulation& motion = machine_.motions[joint];
    return motion.type == "ball" ? distance(point, pivot) : distance_from_line(point, pivot, motion.axis);
}

bool Clearance::stays_in_rest_volume(int part, int other, Vec3 rest, Vec3 moved) const {
    // An octagon's corners are 8% farther out than its sides.
    const auto tolerance = [&](int wheel) {
        return std::max(rest_contact_distance, 0.08F * knuckles_[wheel] / knuckle_fraction);
    };
    if (machine_.motions[part].type == "wheel" && parts_[part].bvh.nearest(moved, tolerance(part))) return true;
    return machine_.motions[other].type == "wheel" && parts_[other].bvh.nearest(rest, tolerance(other));
}

Violation Clearance::collision(int joint, JointSetting end, float limit) const {
    struct Pair {
        int part = 0, other = 0;
        std::vector<bool> done;  ///< For each sample of `part`: it has crossed `other`, or is ignored.
        float penetration = 0;
    };
    std::vector<Pair> pairs;
    const int count = static_cast<int>(parts_.size()), steps = steps_to(machine_.motions[joint], end.value);
    const auto setting = [&](int step) {
        return JointSetting{end.value * static_cast<float>(step) / static_cast<float>(steps), end.heading};
    };
    std::vector<Affine> before = transforms_at(joint, {}), after = transforms_at(joint, setting(1));
    for (int k = 0; k < count * count; ++k) {
        const int a = k / count, b = k % count;
        const Articulation &first = machine_.motions[a], &second = machine_.motions[b];
        // Pistons are meant to enter other parts, and gear teeth to mesh.
        const bool geared =
            first.type == "wheel" && second.type == "wheel" && (first.driver == b || second.driver == a);
        if (are_equal(after[a], after[b]) || first.type == "piston" || second.type == "piston" || geared) continue;
        if (parts_[a].area > 0 && parts_[b].area > 0)
            pairs.push_back({a, b, std::vector<bool>(parts_[a].samples.size())});
    }
    Violation worst;
    for (int step = 1; step <= steps && worst.amount <= limit; ++step) {
        after = transforms_at(joint, setting(step));
        for (Pair& pair : pairs) {
            const RigidShape &part = parts_[pair.part], &other = parts_[pair.other];
            const Affine from = inverse(before[pair.other]) * before[pair.part],
                         to = inverse(after[pair.other]) * after[pair.part];
            for (std::size_t k = 0; k < part.samples.size(); ++k) {
                const Vec3 rest = part.samples[k].point, start = map_point(from, rest), stop = map_point(to, rest);
                if (pair.done[k] || !other.box.overlaps({lowest(start, stop), highest(start, stop)}) ||
                    !other.bvh.blocks(start, stop)) {
                    continue;
                }
                pair.done[k] = true;
                if (radius_of(joint, rest) < knuckles_[joint] || other.bvh.nearest(rest, rest_contact_distance) ||
                    is_buried(other, rest))
                    continue;
                if (stays_in_rest_volume(pair.part, pair.other, rest, stop)) continue;
                pair.penetration += part.samples[k].area / std::min(part.area, std::max(other.area, 0.25F * part.area));
                if (pair.penetration <= worst.amount) continue;
                worst = {pair.penetration, setting(step).value, pair.part, pair.other, origin_ + rest * size_};
            }
        }
        before = after;
    }
    return worst;
}

Violation Clearance::piston_overrun(std::span<const Affine> transforms) const {
    Violation worst;
    for (int k = 0; k < static_cast<int>(parts_.size()); ++k) {
        const Articulation& motion = machine_.motions[k];
        if (motion.type != "piston") continue;
        const Vec3 position = machine_.skeleton.joints[k].position, a = (position - origin_) / size_,
                   b = (machine_.skeleton.joints[motion.target].position - origin_) / size_;
        const float change =
            distance(map_point(transforms[k], a), map_point(transforms[motion.target], b)) - distance(a, b);
        const float over = std::max(change - motion.most / size_, motion.least / size_ - change);
        if (over > worst.amount) worst = {over, 0, k, motion.target, position};
    }
    return worst;
}

float Clearance::gap(int part, int other, std::span<const Affine> transforms) const {
    float least = 4;
    for (const auto& [a, b] : {std::pair(part, other), std::pair(other, part)}) {
        const Affine map = inverse(transforms[b]) * transforms[a];
        for (std::size_t k = 0; k < parts_[a].samples.size() && least > rest_contact_distance; ++k) {
            const Vec3 point = map_point(map, parts_[a].samples[k].point);
            if (const auto closest = parts_[b].bvh.nearest(point, least)) least = distance(point, closest->position);
        }
    }
    return least;
}

Violation Clearance::separation(int joint, JointSetting end) const {
    constexpr int steps = 4;
    const std::vector<Joint>& joints = machine_.skeleton.joints;
    const std::vector<Affine> rest = transforms_at(joint, {});
    Violation worst;
    for (int step = 1; step <= steps; ++step) {
        const float value = end.value * static_cast<float>(step) / steps;
        const std::vector<Affine> transforms = transforms_at(joint, {value, end.heading});
        Violation now = piston_overrun(transforms);
        for (int k = 1; k < static_cast<int>(joints.size()); ++k) {
            int parent = joints[k].parent;
            while (parent > 0 && parts_[parent].area == 0) parent = joints[parent].parent;
            if (parent < 0 || parts_[k].area == 0 || are_equal(transforms[k], transforms[parent])) continue;
            const float opened = gap(k, parent, transforms) - gap(k, parent, rest);
            if (opened > now.amount) now = {opened, 0, k, parent, joints[k].position};
        }
        now.value = value;
        if (now.amount > worst.amount) worst = now;
    }
    return worst;
}

std::pair<float, float> Clearance::free_range(int joint) const {
    const Articulation& motion = machine_.motions[joint];
    float least = motion.least, most = motion.most;
    for (const JointSetting end : extremes(joint)) {
        if (end.value == 0 || motion.type == "wheel") continue;
        const float step = end.value / static_cast<float>(steps_to(motion, end.value));
        const Violation hit = collision(joint, end, collision_tolerance);
        const int clear =
            static_cast<int>(std::lround((hit.amount > collision_tolerance ? hit.value - step : end.value) / step));
        float reached = 0;
        for (int k = 1; k <= clear; ++k) {
            const float value = step * static_cast<float>(k);
            if (piston_overrun(transforms_at(joint, {value, end.heading})).amount > rest_contact_distance / 2) break;
            reached = value;
        }
        if (end.value < 0) least = reached;
        if (end.value > 0) most = std::min(most, reached);
    }
    return {least, most};
}

void limit_ranges(const Mesh& mesh, Machine& machine, const std::vector<bool>& fixed) {
    const Clearance clearance(mesh, machine);
    const int count = static_cast<int>(machine.motions.size());
    for (int k = 0; k < count; ++k) {
        if (!fixed[k]) std::tie(machine.motions[k].least, machine.motions[k].most) = clearance.free_range(k);
    }
    for (int k = 0; k < count; ++k) {
        const auto [driver, ratio] = root_driver(machine, k);
        if (driver == k || machine.motions[k].type == "wheel") continue;
        const float a = machine.motions[driver].least * ratio, b = machine.motions[driver].most * ratio;
        std::tie(machine.motions[k].least, machine.motions[k].most) = std::minmax(a, b);
    }
}

}  // namespace sinew::mechanism
