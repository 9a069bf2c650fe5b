#include "rig/joint_edits.hpp"

#include <algorithm>
#include <map>

#include "kernels/vec_math.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

/// Runs of parts, each from the body outward.
constexpr BodyPart lines_of_parts[][5] = {
    {BodyPart::hips, BodyPart::spine, BodyPart::neck, BodyPart::head},
    {BodyPart::clavicle, BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand, BodyPart::paw},
    {BodyPart::thigh, BodyPart::shin, BodyPart::foot, BodyPart::toe}};

bool continues_chain(Role parent, Role child) {
    if (parent.empty() || child.empty()) return false;
    if (parent.number > 0 && parent.chain() == child.chain()) return true;
    return std::ranges::any_of(lines_of_parts, [&](const auto& line) {
        const auto from = std::ranges::find(line, parent.part), to = std::ranges::find(line, child.part);
        return from < to && to != std::end(line);
    });
}

/// A thumb leaves the hand at its base, and does not show where the hand ends.
bool is_thumb(const Joint& joint) {
    return role_of(joint).is(BodyPart::thumb);
}

bool has_continuation(const Skeleton& skeleton, int joint) {
    const bool on_thumb = is_thumb(skeleton.joints[joint]);
    return std::ranges::any_of(children_of(skeleton, joint),
                               [&](int child) { return on_thumb || !is_thumb(skeleton.joints[child]); });
}

}  // namespace

std::vector<std::string> joint_names(const Skeleton& skeleton) {
    std::vector<std::string> names(skeleton.joints.size());
    std::ranges::transform(skeleton.joints, names.begin(), &Joint::name);
    return names;
}

std::vector<int> joints_named(std::span<const std::string> names, const Skeleton& skeleton) {
    std::map<std::string, std::vector<int>> waiting;
    for (int joint = static_cast<int>(skeleton.joints.size()); joint-- > 0;) {
        waiting[skeleton.joints[joint].name].push_back(joint);
    }
    std::vector<int> joints;
    for (const std::string& name : names) {
        std::vector<int>& free = waiting[name];
        joints.push_back(free.empty() ? -1 : free.back());
        if (!free.empty()) free.pop_back();
    }
    return joints;
}

std::vector<float> strongest_weights(const Skeleton& skeleton, const Weights& weights) {
    std::vector<float> strongest(skeleton.joints.size());
    for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
        strongest[weights.joints[slot]] = std::max(strongest[weights.joints[slot]], weights.values[slot]);
    }
    return strongest;
}

std::vector<int> parents_first(std::span<const int> parents) {
    std::vector<bool> placed(parents.size());
    std::vector<int> order;
    for (int last = 0; last < std::ssize(parents); ++last) {
        const auto first = std::ssize(order);
        for (int at = last; at >= 0 && !placed[at]; at = parents[at]) {
            placed[at] = true;
            order.push_back(at);
        }
        std::reverse(order.begin() + first, order.end());
    }
    return order;
}

std::vector<int> children_of(const Skeleton& skeleton, int joint) {
    std::vector<int> children;
    for (int k = joint + 1; k < std::ssize(skeleton.joints); ++k) {
        if (skeleton.joints[k].parent == joint) children.push_back(k);
    }
    return children;
}

std::vector<bool> joints_below(const Skeleton& skeleton, int top) {
    std::vector<bool> below(skeleton.joints.size());
    for (int k = top; k < std::ssize(below); ++k) {
        below[k] = k == top || (skeleton.joints[k].parent >= 0 && below[skeleton.joints[k].parent]);
    }
    return below;
}

int next_in_line(const Skeleton& skeleton, int joint) {
    const Role own = role_of(skeleton.joints[joint]);
    for (const int child : children_of(skeleton, joint)) {
        if (continues_chain(own, role_of(skeleton.joints[child]))) return child;
    }
    return -1;
}

Vec3 bone_end(const Skeleton& skeleton, int joint) {
    if (const int next = next_in_line(skeleton, joint); next >= 0) return skeleton.joints[next].position;
    if (skeleton.joints[joint].tip) return *skeleton.joints[joint].tip;
    Vec3 sum;
    float count = 0;
    for (const int child : children_of(skeleton, joint)) {
        if (is_thumb(skeleton.joints[child])) continue;
        sum += skeleton.joints[child].position;
        ++count;
    }
    return count > 0 ? sum / count : skeleton.joints[joint].position;
}

Skeleton without_joints(const Skeleton& skeleton, const std::vector<bool>& unwanted) {
    Skeleton kept;
    std::vector<int> new_index(skeleton.joints.size());  // The place in `kept` of each joint or its nearest ancestor.
    for (std::size_t k = 0; k < new_index.size(); ++k) {
        Joint joint = skeleton.joints[k];
        if (joint.parent >= 0) joint.parent = new_index[joint.parent];
        new_index[k] = unwanted[k] ? joint.parent : static_cast<int>(kept.joints.size());
        if (!unwanted[k]) kept.joints.push_back(std::move(joint));
    }
    for (int k = 0; k < std::ssize(new_index); ++k) {
        if (unwanted[k] || !has_continuation(skeleton, k) || has_continuation(kept, new_index[k])) continue;
        int last = k;
        while (next_in_line(skeleton, last) >= 0) last = next_in_line(skeleton, last);
        kept.joints[new_index[k]].tip = bone_end(skeleton, last);
    }
    return kept;
}

Skeleton in_tree_order(const std::vector<Joint>& joints) {
    Skeleton ordered;
    std::vector<std::pair<int, int>> waiting;  // A joint, and its parent's new place.
    const auto queue_children = [&](int parent, int place) {
        for (int k = static_cast<int>(joints.size()); k-- > 0;) {
            if (joints[k].parent == parent) waiting.emplace_back(k, place);
        }
    };
    for (queue_children(-1, -1); !waiting.empty();) {
        const auto [joint, parent] = waiting.back();
        waiting.pop_back();
        ordered.joints.emplace_back(joints[joint]).parent = parent;
        queue_children(joint, static_cast<int>(ordered.joints.size()) - 1);
    }
    return ordered;
}

}  // namespace sinew
