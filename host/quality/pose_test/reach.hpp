// Skin that follows the wrong joints: one that is far off, two that should move apart, or none that lies in it.
#pragma once

#include "quality/pose_test/subject.hpp"
#include "rig/roles/skin_bounds.hpp"

namespace sinew {

struct FarWeight {
    std::uint32_t point = 0;
    int joint = 0;
    float weight = 0;
    int home = 0;       ///< The bone that the point lies on.
    bool lone = false;  ///< The joint holds most of the point, and none of its neighbours.
};

/// Skin that joins two bones which are far apart along the skeleton.
struct Webbing {
    int joint = 0, other = 0;  ///< A limb comes before the trunk, and a lesser limb before a greater.
    float length = 0;          ///< Of the line where they meet, in body lengths.
    Vec3 centre;
    std::vector<std::uint32_t> points;
};

struct ReachSurvey {
    std::vector<int> homes;  ///< For each point, the nearest bone behind it that moves some skin.
    std::vector<FarWeight> far_weights;
    std::vector<Webbing> webs;
    std::vector<Lump> held;     ///< For each joint, its own skin.
    std::vector<Lump> unmoved;  ///< For each joint that moves nothing, the skin that lies on its bone and those below.
};

ReachSurvey survey_reach(const Subject& subject);

}  // namespace sinew
