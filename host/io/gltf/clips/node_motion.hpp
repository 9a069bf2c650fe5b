// Clips that move meshes by their nodes. glTF ignores the node of a skinned mesh, so a new skin needs new keys.
#pragma once

#include <span>
#include <vector>

#include "io/gltf/clips/clips.hpp"
#include "io/gltf/scene/scene.hpp"

namespace sinew {

/// A scene's nodes in rigid groups: the nodes of one group move as one body in every clip. Group 0 is still.
struct NodeMotion {
    struct Samples {
        std::vector<float> times;  ///< Empty for a clip that moves no node.
        bool stepped = false;
    };
    std::vector<Samples> clips;
    std::vector<int> group;  ///< For each node.
    /// For each group, from the world at rest to the posed world, at every time of every clip in turn.
    std::vector<std::vector<NodeMatrix>> transforms;
};

/// The channels of the `ignored` nodes are left out.
NodeMotion node_motion(const Scene& scene, const std::vector<bool>& ignored);

/// How a new skeleton takes over that motion.
struct MotionCarriers {
    int armature = 0;         ///< The group that the whole skeleton moves with: the one that has the most area.
    std::vector<int> joints;  ///< Each joint's group. Another group moves the joints that only it has weight on.
    /// For each node, -1 or a joint. A mesh that moves against the skin of its joints gets none, and hangs on this one.
    std::vector<int> hung_on;
};

MotionCarriers motion_carriers(const Scene& scene, const NodeMotion& motion, const Mesh& mesh, const Skeleton& skeleton,
                               const Weights& weights);

/// Replaces the channels of the `rekeyed` nodes, so that each node moves with its group in `groups`, where -1 stands
/// for its parent's. The document has the scene's clips and node numbers, and more nodes.
void rekey_nodes(Document& document, const NodeMotion& motion, std::vector<int> groups,
                 const std::vector<bool>& rekeyed);

}  // namespace sinew
