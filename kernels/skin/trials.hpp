// The arguments and results of `Backend::try_poses`. Sums are in fixed point, so the mesh should be about 1 long.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/vec_math.hpp"

namespace sinew {

/// The joints whose ranks are in [begin, end) take this transform, from rest to posed.
struct JointMove {
    std::uint32_t begin = 0, end = 0;
    Affine transform;
};

/// A pose in which few joints move, and the triangles to measure in it. Both are ranges of `RegionTrials`.
struct RegionTrial {
    std::uint32_t first_triangle = 0, end_triangle = 0;
    std::uint32_t first_move = 0, end_move = 0;  ///< Their ranges of ranks do not overlap.
    Vec3 pivot;                                  ///< A point that no move displaces.
};

struct RegionTrials {
    std::vector<RegionTrial> trials;       ///< Those that share triangles are quickest side by side.
    std::vector<std::uint32_t> triangles;  ///< Of the mesh.
    std::vector<JointMove> moves;
    std::vector<std::uint16_t> ranks;  ///< For each joint. In depth-first order, a subtree is one move.
    std::vector<float> morph_weights;  ///< trials × morphs.
};

/// A joint whose fold is to be measured at rest, on a range of `RegionTrials::triangles`.
struct FoldSite {
    int joint = 0;
    std::uint32_t first_triangle = 0, end_triangle = 0;
    std::uint32_t begin = 0, end = 0;  ///< The ranks of its subtree.
    Vec3 position, along;              ///< Of the joint, and the unit direction of its bone.
};

/// A joint takes this fraction of its carrier's bend, and the whole of any bend further up.
struct JointSwing {
    int carrier = -1;
    float swing = 1;
};

/// What a point's neighbours can tell of the noise in its weights.
enum class Surroundings : std::uint8_t {
    too_few,  ///< Under three, so the point is left out.
    partial,  ///< Some lie outside its region, so it is never a peak.
    whole,
};

struct FoldSurvey {
    std::vector<FoldSite> sites;
    std::vector<JointSwing> swings;          ///< For each joint.
    std::vector<Surroundings> surroundings;  ///< For each point.
};

/// Whole poses in which to look for triangles that pass through others.
struct IntersectionSearch {
    static constexpr std::uint16_t no_body = 0xFFFF;

    std::vector<Affine> poses;  ///< poses × joints.
    /// poses × joints. Joints with one label move as one rigid body, whose triangles are not tested against each other.
    std::vector<std::uint16_t> bodies;
    std::vector<std::uint32_t> order;  ///< For each joint its place, with those that move together side by side.
    std::vector<float> morph_weights;  ///< poses × morphs.
};

struct PoseTrials {
    std::uint32_t joints = 0;
    std::vector<Affine> poses;  ///< poses × joints, to measure on the whole mesh, without morphs.
    RegionTrials regions;
    IntersectionSearch search;
    std::vector<Vec3> morphs;  ///< morphs × points: offsets that are added before skinning.
    FoldSurvey folds;
};

/// What a whole pose does to the mesh.
struct Distortion {
    float mean_strain = 0;   ///< The mean, by area, of how far an edge's length strays from its rest length, over it.
    float most_stretch = 1;  ///< The greatest ratio of an edge's posed length to its rest length.
    float most_squash = 1;   ///< The least such ratio.
    std::uint32_t flipped = 0;  ///< Triangles that face against the way in which their joints rotated them.
};

/// What a trial does to its triangles.
struct RegionChange {
    float volume_gained = 0;
    float strain = 0;  ///< The integral of the squared changes of each triangle's most and least stretched edges.
    float stretch = 1, squash = 1;  ///< The ratios of edge lengths that a twentieth of the area goes beyond.
    float flipped_area = 0;
    std::uint32_t flipped = 0;
};

/// Where the skin folds at a joint: the contour on which its subtree weight is 0.5.
struct Fold {
    Vec3 centre;
    float length = 0;   ///< Round the limb, once for each layer of skin or clothes.
    float radius = 0;   ///< Its mean distance from `centre`.
    float span = 0;     ///< How far the triangles that it crosses reach along the limb.
    float blend = 0;    ///< The blend's width along the limb: the integral of 4 w (1 - w), for the subtree weight w.
    bool ring = false;  ///< Whether it encircles a limb, so that `centre` is on the limb's axis.
    Vec3 axis;          ///< The way that the weight rises across it, as a unit vector.
    float gap = 0;      ///< Along the limb, from the joint to the nearer end of the edges that it crosses.

    /// The limb's volume within a diameter of the fold, on either side.
    [[nodiscard]] float volume() const { return 2 * radius * radius * length; }
};

struct MeasuredFold {
    Fold fold;
    /// The mean amount by which a blended point's subtree weight lies outside the range of its neighbours'. Monotonic
    /// weights give 0, however steep.
    float noise = 0;
};

struct TrialResults {
    std::vector<Distortion> poses;
    std::vector<RegionChange> regions;
    /// Searched poses × `intersection_words`: a bit for each triangle of the mesh, set if it cuts another.
    std::vector<std::uint32_t> intersecting;
    std::vector<MeasuredFold> folds;
};

SINEW_HD inline std::size_t intersection_words(std::size_t triangles) {
    return (triangles + 31) / 32;
}

}  // namespace sinew
