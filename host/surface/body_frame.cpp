#include "core/rotation.hpp"
#include "surface/surface.hpp"

namespace sinew {

Vec3 BodyFrame::to_world(Vec3 point) const {
    return origin + rotate(orientation, point) * length;
}

Vec3 BodyFrame::to_body(Vec3 point) const {
    return rotate(inverse(orientation), (point - origin) / length);
}

Skeleton BodyFrame::to_world(Skeleton skeleton) const {
    for (Joint& joint : skeleton.joints) {
        joint.position = to_world(joint.position);
        joint.orientation = orientation * joint.orientation;
        if (joint.tip) joint.tip = to_world(*joint.tip);
    }
    return skeleton;
}

Skeleton BodyFrame::to_body(Skeleton skeleton) const {
    for (Joint& joint : skeleton.joints) {
        joint.position = to_body(joint.position);
        joint.orientation = inverse(orientation) * joint.orientation;
        if (joint.tip) joint.tip = to_body(*joint.tip);
    }
    return skeleton;
}

}  // namespace sinew
