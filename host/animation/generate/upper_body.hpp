// Posing a biped above its hips.
#pragma once

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

/// In degrees from an arm that hangs clear of the body.
struct ArmPose {
    float forward = 0, outward = 1, elbow = 13;
    float twist = 0;  ///< Outward. At 90, the elbow closes in the plane of the chest.
    float wrist = 0, grip = 12;
};

/// Poses a biped's upper body alike, whatever pose it was modelled in.
class UpperBody {
public:
    explicit UpperBody(const NormalizedRig& body);

    [[nodiscard]] bool has_arm(int side) const;

    /// The spine's rotation is relative to the hips, and the head's to the world.
    void trunk(Pose& pose, Vec3 hips, Vec3 spine, Vec3 head, float phase) const;

    /// A hand that holds something keeps its grip.
    void arms(Pose& pose, const std::function<ArmPose(float side)>& wanted) const;

private:
    struct Arm {
        float side;
        int upper, lower, hand;
        float spread = 0;  ///< Degrees from the vertical at which it clears the trunk and the hips.
        float least_elbow = 0;
        bool holding = false;
    };

    void raise_held_item(Arm& arm);
    [[nodiscard]] float spread_of(const Arm& arm) const;

    const NormalizedRig& body_;
    std::vector<int> spine_, tail_;
    std::vector<Quat> from_t_;
    std::vector<Arm> arms_;
    std::vector<SidedChain> fingers_;
};

}  // namespace sinew::animation
