#include "animation/springs/spring_baking.hpp"

#include <algorithm>
#include <cmath>

#include "animation/generate/floor_contact.hpp"
#include "animation/springs/leg_envelope.hpp"

namespace sinew::animation {
namespace {

constexpr float settling_seconds = 2;  // After which the start is forgotten.

/// A joint swings as a damped pendulum, whose bob lies as far along its bone as the end of the chain is.
struct Pendulum {
    Appendage link;  ///< The joint, with its own skin and the end of its bone.
    float bone = 0, reach = 0;
    Vec3 pivot, bob, velocity;
};

struct SimulatedChain {
    SpringChain chain;
    std::optional<ChainPlane> plane;  ///< If it hangs round the legs.
    std::vector<Pendulum> pendulums;
};

class SpringSimulation {
public:
    SpringSimulation(const NormalizedRig& body, std::span<const SpringChain> chains) : body_(body), rig_(body.rig) {
        std::vector<OwnedPoint> skin;
        skin.reserve(body.skin.size());
        std::vector<bool> swings(rig_.size());
        for (const int joint : rig_.order) swings[joint] = rig_.role(joint).is_spring();
        for (const SkinPoint& point : body.skin) {
            // The lining of a skirt would make a leg as wide as the hem.
            const auto lines = [&](std::size_t k) { return point.weights[k] > 0 && swings[point.joints[k]]; };
            if (!lines(1) && !lines(2) && !lines(3)) skin.push_back({point.at, point.joints[0]});
        }
        capsules_ = body_capsules(rig_, skin);
        for (const SpringChain& chain : chains) chains_.push_back({chain, plane_of(chain), pendulums_of(chain)});
    }

    /// Advances to `pose`, in which the body has moved on by `travel`, and poses the springs. The first step places
    /// them.
    void step(Pose& pose, Vec3 travel, float seconds) {
        for (const SimulatedChain& simulated : chains_) {
            for (const int joint : simulated.chain.joints) pose.rotations[joint] = {};
        }
        const std::vector<Affine> matrices = skinning_matrices_of(rig_, pose);
        for (SimulatedChain& simulated : chains_) {
            for (Pendulum& pendulum : simulated.pendulums) {
                pendulum.pivot -= travel;
                pendulum.bob -= travel;
            }
            step_chain(simulated, pose, matrices, seconds);
        }
        started_ = true;
    }

private:
    [[nodiscard]] std::optional<ChainPlane> plane_of(const SpringChain& chain) const {
        const Vec3 head = rig_.position(chain.joints.front()), tail = rig_.axes[chain.joints.back()].end;
        const bool on_trunk = rig_.role(chain.holder).is(BodyPart::hips, BodyPart::spine, BodyPart::neck);
        if (rig_.plan != Plan::biped || body_.legs.empty() || !on_trunk || normalized(tail - head).y > -0.6F) return {};
        const Vec3 axis = lerp(rig_.position(body_.legs.front().upper), rig_.position(body_.legs.back().upper), 0.5F);
        const Vec3 out = lerp(head, tail, 0.6F) - axis;
        if (out.x == 0 && out.z == 0) return {};
        return ChainPlane{axis, normalized({out.x, 0, out.z})};
    }

    [[nodiscard]] std::vector<Pendulum> pendulums_of(const SpringChain& chain) const {
        constexpr float shortest = 0.02F;  // Body lengths.
        std::vector<Pendulum> pendulums(chain.joints.size());
        float reach = 0;
        for (std::size_t k = pendulums.size(); k-- > 0;) {
            Pendulum& pendulum = pendulums[k];
            const int joint = pendulum.link.joint = chain.joints[k];
            pendulum.bone = distance(rig_.position(joint), rig_.axes[joint].end);
            reach += pendulum.bone;
            pendulum.reach = std::max(reach, shortest);
            pendulum.link.skin = {{rig_.axes[joint].end, {joint}}};
            for (const SkinPoint& point : body_.loose_skin) {
                if (point.joints[0] == joint) pendulum.link.skin.push_back({point.at, {joint}});
            }
        }
        return pendulums;
    }

    /// An implicit step, which is stable at any frame rate. Returns the direction of the bob.
    Vec3 swing(Pendulum& pendulum, Vec3 pivot, Vec3 wanted, float drag, float seconds) const {
        // Gravity is that which a person feels, in leg lengths, and is raised for the bending stiffness of the
        // material.
        constexpr float gravity = 2.5F * 9.81F / 0.9F, damping = 0.3F, widest = radians(55);
        const Vec3 target = pivot + wanted * pendulum.reach;
        if (!started_) return wanted;
        const float stiffness = gravity * body_.leg_length / pendulum.reach,
                    friction = 2 * damping * std::sqrt(stiffness);
        pendulum.velocity = (pendulum.velocity + (target - pendulum.bob) * (stiffness * seconds) +
                             (pivot - pendulum.pivot) * friction) /
                            (1 + (friction + drag) * seconds + stiffness * seconds * seconds);
        const Quat lean = rotation_between(wanted, pendulum.bob + pendulum.velocity * seconds - pivot);
        return rotate(mix_rotations({}, lean, widest / std::max(angle_of(lean), widest)), wanted);
    }

    /// The bone's direction, with its end pushed out of each capsule; or as far out as it was at rest.
    [[nodiscard]] Vec3 outside_capsules(const SimulatedChain& simulated, const Pendulum& pendulum, Vec3 pivot,
                                        Vec3 direction, std::span<const Affine> matrices) const {
        constexpr float thickness = 0.012F;  // Body lengths.
        const Vec3 at_rest = rig_.axes[pendulum.link.joint].end;
        for (const Capsule& capsule : capsules_) {
            if (!collides(simulated.chain, capsule) || (simulated.plane && capsule.is_leg())) continue;
            const Affine& motion = matrices[capsule.joint];
            const Vec3 end = pivot + direction * pendulum.bone;
            const Vec3 nearest =
                nearest_on_segment(end, map_point(motion, capsule.head), map_point(motion, capsule.tail));
            const float gap = std::min(capsule.radius + thickness,
                                       distance(at_rest, nearest_on_segment(at_rest, capsule.head, capsule.tail)));
            if (distance(end, nearest) >= gap || end == nearest) continue;
            direction = normalized(nearest + normalized(end - nearest) * gap - pivot);
        }
        return direction;
    }

    void step_chain(SimulatedChain& simulated, Pose& pose, std::span<const Affine> matrices, float seconds) const {
        constexpr float steepest = radians(50);  // Cloth on a body that lies down rests on it, and hangs no further.
        constexpr float rebound = 0.1F;          // The share of a push that becomes speed.
        constexpr float floor_gap = 0.003F;      // Body lengths.
        const SpringChain& chain = simulated.chain;
        const Quat holder = world_rotation(rig_, pose, chain.holder),
                   tilt = rotation_between(rotate(holder, rig_.up), rig_.up);
        const Quat hanging = mix_rotations({}, tilt, steepest / std::max(angle_of(tilt), steepest)) * holder;
        const Affine to_holder = inverse(matrices[chain.holder]);
        const std::vector<LegSphere> legs =
            simulated.plane ? leg_spheres(capsules_, matrices, chain.holder) : std::vector<LegSphere>{};
        for (Pendulum& pendulum : simulated.pendulums) {
            const int joint = pendulum.link.joint;
            const Vec3 along = rig_.axes[joint].along, pivot = posed_joint(rig_, pose, joint);
            const Vec3 carried =
                rotate(joint == chain.joints.front() ? holder : world_rotation(rig_, pose, joint), along);
            const Vec3 wanted = normalized(lerp(rotate(hanging, along), carried, chain.stiffness));
            const Vec3 free = swing(pendulum, pivot, wanted, chain.drag, seconds);
            Vec3 direction = outside_capsules(simulated, pendulum, pivot, free, matrices);
            if (simulated.plane) {
                const HangingBone bone{map_point(to_holder, pivot), map_vector(to_holder, direction),
                                       rig_.position(joint), along, pendulum.reach};
                direction = rotate(holder, direction_over_legs(*simulated.plane, bone, legs));
            }
            aim_bone(rig_, pose, joint, direction);
            if (pivot.y < 3 * pendulum.reach) lay_on_floor(body_, pose, pendulum.link, 0, floor_gap);

            const Vec3 swung = pivot + free * pendulum.reach;
            const Vec3 bob = pivot + rotate(world_rotation(rig_, pose, joint), along) * pendulum.reach;
            if (started_) pendulum.velocity = (lerp(swung, bob, rebound) - pendulum.bob) / seconds;
            pendulum.pivot = pivot;
            pendulum.bob = bob;
        }
    }

    const NormalizedRig& body_;
    const Rig& rig_;
    std::vector<Capsule> capsules_;
    std::vector<SimulatedChain> chains_;
    bool started_ = false;
};

bool ends_as_it_begins(const PoseSequence& sequence) {
    const Pose &first = sequence.poses.front(), &last = sequence.poses.back();
    return first.translation == last.translation &&
           std::ranges::equal(first.rotations, last.rotations,
                              [](Quat a, Quat b) { return angle_of(a * inverse(b)) < radians(0.1F); });
}

}  // namespace

void bake_springs(const NormalizedRig& body, PoseSequence& sequence, float speed) {
    const std::vector<SpringChain> chains = spring_chains(body.rig);
    std::vector<Pose>& poses = sequence.poses;
    if (chains.empty() || poses.size() < 2) return;
    const bool closed = sequence.loops || ends_as_it_begins(sequence);
    const float step = (sequence.times[1] - sequence.times[0]) * speed;
    const auto travel_to = [&](std::size_t k) {
        return sequence.path.empty() ? Vec3{} : sequence.path[k] - sequence.path[k - 1];
    };

    // A loop is played until it repeats itself. Any other clip first holds its opening pose, at its opening speed.
    SpringSimulation simulation(body, chains);
    const std::size_t frames = poses.size() - 1;
    for (auto left = static_cast<std::size_t>(settling_seconds / step) + 1; left-- > 0;) {
        const std::size_t k = sequence.loops ? frames - left % frames : 0;
        Pose pose = poses[k];
        simulation.step(pose, travel_to(std::max<std::size_t>(k, 1)), step);
        for (const SpringChain& chain : chains) {
            for (const int joint : chain.joints) poses[0].rotations[joint] = pose.rotations[joint];
        }
    }
    for (std::size_t k = 1; k <= frames; ++k) simulation.step(poses[k], travel_to(k), step);
    if (!closed) return;

    for (const SpringChain& chain : chains) {
        for (const int joint : chain.joints) {
            const Quat gap = poses.front().rotations[joint] * inverse(poses.back().rotations[joint]);
            for (std::size_t k = 1; k <= frames; ++k) {
                const float share = smoothstep(sequence.times[k] / sequence.times.back(), 0.6F, 1);
                poses[k].rotations[joint] = mix_rotations({}, gap, share) * poses[k].rotations[joint];
            }
        }
    }
}

}  // namespace sinew::animation
