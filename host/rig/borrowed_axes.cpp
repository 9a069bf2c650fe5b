#include "rig/borrowed_axes.hpp"

#include <algorithm>

#include "rig/joint_edits.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

/// For each joint of `from`, its index in `to`, or -1 for a helper. Joints of one name are paired in order.
std::vector<int> counterparts(const Rig& from, const Rig& to, const std::string& file) {
    std::vector<int> found = joints_named(joint_names(from.skeleton), to.skeleton);
    for (std::size_t k = 0; k < from.size(); ++k) {
        if (found[k] >= 0 || from.axes[k].driven) continue;
        throw Error(ErrorKind::bad_input, file,
                    "only one of the two models has the joint \"" + from.skeleton.joints[k].name + '"',
                    "Take the poses from a model with the same skeleton.");
    }
    return found;
}

}  // namespace

Rig with_axes_of(Rig rig, const Rig& source, const std::string& file) {
    const std::vector<int> theirs = counterparts(rig, source, file), ours = counterparts(source, rig, file);
    const auto own_index = [&](int joint) { return joint < 0 ? -1 : ours[joint]; };
    std::vector<int> order;
    for (const int original : source.order) {
        const int joint = ours[original];
        if (joint < 0) continue;
        order.push_back(joint);
        rig.skeleton.joints[joint].role = source.skeleton.joints[original].role;
        JointAxes& axes = rig.axes[joint] = source.axes[original];
        // Either end of the bone may have been moved.
        if (own_index(axes.next) >= 0) axes.end += rig.position(ours[axes.next]) - source.position(axes.next);
        if (const Vec3 bone = axes.end - rig.position(joint); squared_length(cross(bone, axes.hinge)) > 0) {
            axes.along = normalized(bone);
            axes.hinge = normalized(axes.hinge - axes.along * dot(axes.hinge, axes.along));
        }
        axes.carrier = own_index(axes.carrier);
        axes.next = own_index(axes.next);
    }
    std::ranges::copy_if(rig.order, std::back_inserter(order), [&](int joint) { return theirs[joint] < 0; });
    rig.order = std::move(order);
    rig.plan = source.plan;
    rig.up = source.up;
    rig.forward = source.forward;
    rig.source = source.source;
    return rig;
}

}  // namespace sinew
