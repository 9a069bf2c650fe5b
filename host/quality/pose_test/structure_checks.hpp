// The checks that need no pose.
#pragma once

#include <span>

#include "io/asset.hpp"
#include "sinew/diagnosis.hpp"

namespace sinew {

/// Faults in the skin as it is stored. `mesh` is the asset flattened, and `thresholds` are complete.
std::vector<RigFinding> check_stored_skin(Context& context, const Asset& asset, const Mesh& mesh,
                                          const Skeleton& skeleton, int influences, const Thresholds& thresholds);

/// Whether the findings make posing meaningless.
bool is_unposable(std::span<const RigFinding> findings);

/// A point at which two triangles that share an edge would separate. Parts that only touch at a vertex are allowed to.
struct SeamGap {
    std::uint32_t point = 0;
    int joint = 0;    ///< On which the two sides differ most.
    float width = 0;  ///< The fraction of their weight on which they differ.
};

/// `weights` has a row for each point of `mesh`.
std::vector<SeamGap> seam_gaps(const Mesh& mesh, std::span<const std::uint32_t> welded, const Weights& weights);

/// The widest gap at each joint.
std::vector<RigFinding> check_seams(const Mesh& mesh, std::span<const std::uint32_t> welded, const Skeleton& skeleton,
                                    const Weights& weights, const Thresholds& thresholds);

}  // namespace sinew
