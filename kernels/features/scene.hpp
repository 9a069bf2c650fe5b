// A `SourceQuery` and the arrays that are computed from it, wherever they live.
#pragma once

#include "kernels/bit_grid.hpp"
#include "kernels/bvh_view.hpp"
#include "kernels/features/sources.hpp"

namespace sinew::features {

/// A bone as seen from one node. "The line" runs from the node to the bone's closest point.
struct Candidate {
    std::uint32_t bone = 0, segment = 0;
    Vec3 away;           ///< The line's unit direction, from the bone.
    float along = 0;     ///< Where it meets the segment, from 0 to 1.
    float straight = 0;  ///< Its length.
    float cosine = 0;    ///< Between it and the normal.
    float detour = 0;    ///< The path through the solid over `straight`, at least 1.
    float enclosed = 0;  ///< The fraction of the bone that lies in the box of the node's shell.
    float cost = 0;      ///< Ranks the bones, to choose the candidates.
    /// What bone heat would go by: the distance, lengthened where the skin faces the bone or the path is long.
    float heat_distance = 0;
    float vote = 0;  ///< A first weight, from that alone.
};

struct NodeCandidates {
    Candidate of[max_candidates];
    std::uint32_t count = 0, best = 0;  ///< The latter has the greatest vote.

    /// The limb's radius at the node.
    [[nodiscard]] SINEW_HD float radius() const { return of[best].straight; }
};

/// Votes are summed in fixed point, so that the order of the sum does not matter.
using Tally = unsigned long long;  // The type of CUDA's 64-bit atomics.

/// The sums kept for each bone. The direction has three.
enum BoneTally : std::uint8_t { tally_skin, tally_radius, tally_vote, tally_direction, bone_tallies = 6 };

/// The skin that votes for a bone.
struct BoneSkin {
    float area = 0;
    float radius = 0;     ///< The mean logarithm of its distance, over `typical_radius`.
    float coverage = 0;   ///< The logarithm of its area, over that of a capsule.
    float one_sided = 0;  ///< From 0 if it surrounds the bone, to 1 if it lies in one direction.
    float sureness = 0;   ///< Its mean vote.
};

/// How the votes divide a shell among bones.
struct ShellVote {
    std::uint32_t owner = 0;  ///< The bone with the most.
    float total = 0, top_fraction = 0;
    /// The largest fraction of another bone's skin that is on this shell. Near 1, that bone would have nothing to move
    /// if the shell were rigid.
    float needed = 0;
};

struct Scene {
    SolidView solid;
    BvhView bvh;
    const Vec3 *positions = nullptr, *normals = nullptr;
    const float* areas = nullptr;
    const std::uint32_t *shell_of = nullptr, *squared_depths = nullptr;
    const Triangle* triangles = nullptr;
    const ShellShape* shells = nullptr;
    const BoneShape* bones = nullptr;
    const BoneSegment* segments = nullptr;
    const std::uint16_t* paths = nullptr;  ///< nodes × bones
    std::uint32_t bone_count = 0, shell_count = 0;
    float blend = 1;

    NodeCandidates* candidates = nullptr;
    Tally* tallies = nullptr;  ///< bones × `bone_tallies`, and then shells × bones. They start at 0.
    BoneSkin* bone_skins = nullptr;
    ShellVote* shell_votes = nullptr;
    NodeSources* sources = nullptr;

    [[nodiscard]] SINEW_HD Tally* shell_tallies(std::size_t shell) const {
        return tallies + (bone_tallies + shell) * bone_count;
    }

    /// The length of the path through the solid, accurate to about one cell plus 10%.
    [[nodiscard]] SINEW_HD float path(std::size_t node, std::uint32_t bone) const {
        return static_cast<float>(paths[node * bone_count + bone]) * (solid.grid.spacing / face_step);
    }
};

inline std::size_t tally_count(const SourceQuery& query) {
    return (bone_tallies + query.shells.size()) * query.bones.size();
}

/// `place(array)` returns the address of each of the query's arrays. The graph's, and those that are computed, are
/// left unset.
template <typename Place>
Scene scene_of(const SolidView& solid, const std::uint32_t* squared_depths, const SourceQuery& query,
               const Place& place) {
    Scene scene;
    scene.solid = solid;
    scene.shell_of = place(query.shell_of);
    scene.squared_depths = squared_depths;
    scene.shells = place(query.shells);
    scene.bones = place(query.bones);
    scene.segments = place(query.segments);
    scene.bone_count = static_cast<std::uint32_t>(query.bones.size());
    scene.shell_count = static_cast<std::uint32_t>(query.shells.size());
    scene.blend = query.blend;
    return scene;
}

}  // namespace sinew::features
