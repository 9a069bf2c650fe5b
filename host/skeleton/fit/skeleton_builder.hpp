// A skeleton while it is being drawn on a figure.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rig/role.hpp"
#include "skeleton/anatomy.hpp"
#include "skeleton/label/labels.hpp"
#include "skeleton/trace/figure.hpp"

namespace sinew::skeleton {

struct DraftBone {
    std::string role;
    int parent = -1;
    Vec3 at, aim;         ///< Where the bone begins and ends.
    Vec3 hinge;           ///< Near enough: it is made square to the bone later.
    bool tipped = false;  ///< The bone ends at `aim`, and not at its children.
};

/// "stem_1" to "stem_count".
std::vector<std::string> numbered(const std::string& stem, std::size_t count);

class SkeletonBuilder {
public:
    SkeletonBuilder(const Figure& viewed, const Labels& predicted, const Hints& stated)
        : figure(viewed), labels(predicted), hints(stated) {}

    const Figure& figure;
    const Labels& labels;
    const Hints& hints;
    std::vector<DraftBone> bones;

    /// Adds a bone for each role, from one corner to the next, and returns the index of the last.
    int chain(const std::vector<std::string>& roles, const std::vector<Vec3>& corners, int parent,
              Vec3 hinge = leftward);

    /// The same, with numbered roles.
    int numbered_chain(const std::string& stem, const std::vector<Vec3>& corners, int parent, Vec3 hinge = leftward);

    /// Calls `draw` for each limb of the pair as if it were the left one, then names and mirrors what it drew.
    void on_both_sides(const Pair& pair, const std::function<void(const Space&, const Limb&)>& draw);

    /// Says that the plan has dealt with every pair in its own way, so that none is spare.
    void leave_no_spares();
    [[nodiscard]] bool drawn(const Pair& pair) const;

    /// The index of a role, or -1.
    [[nodiscard]] int find(Role role) const;

    /// Whether a bone already runs within `reach` of `point`.
    [[nodiscard]] bool has_bone_by(Vec3 point, float reach) const;

    /// The bone of the trunk that passes nearest to `point`.
    [[nodiscard]] int trunk_bone_near(Vec3 point) const;

    /// In the body's space.
    [[nodiscard]] Skeleton finish() const;

private:
    std::vector<Vec3> drawn_;  ///< Each pair's root, which its copies share.
};

/// The hinge of a left limb: square to the plane in which it is bent, on the side of `usual`, or `usual` if straight.
Vec3 hinge_of(const std::vector<Vec3>& corners, Vec3 usual);

}  // namespace sinew::skeleton
