// An FBX animation stack, or take: layers of curves, and the poses that they give.
#pragma once

#include <map>

#include "io/import/helper/fbx/curves.hpp"
#include "io/import/helper/fbx/scene.hpp"

namespace sinew::fbx {

/// A node's transform in glTF's terms. `pose` comes after `compensation`, a scale that undoes the parent's.
struct CompensatedPose {
    NodePose pose;
    std::array<double, 3> compensation{1, 1, 1};

    /// The same as one pose. Exact if the compensation has one size on all axes, or the node is not rotated.
    [[nodiscard]] NodePose merged() const;
};

class Take {
public:
    /// No curves: the file as it was saved.
    explicit Take(const NodeTree& tree) : tree_(tree) {}
    Take(const File& file, const NodeTree& tree, const Object& stack);

    std::string name;
    double start = 0, end = -1;  ///< In seconds. The end comes first if there are no keys.

    /// Whether the take has the property at all, and whether it has it change over time.
    [[nodiscard]] bool animates(const Object* object, std::string_view property) const;
    [[nodiscard]] bool changes(const Object* object, std::string_view property) const;

    /// The times from start to end between which a property, or a node's `passed_scale`, is smooth.
    void add_breaks(const Object* object, std::string_view property, std::vector<double>& times) const;
    void add_scale_breaks(int node, std::vector<double>& times) const;

    [[nodiscard]] CompensatedPose pose(int node, double time) const;
    [[nodiscard]] std::vector<double> shape_weights(const NodeMesh& mesh, double time) const;

    /// The scale that a node's children undo, if they do not inherit it plainly.
    [[nodiscard]] Vector passed_scale(int node, double time) const;

private:
    enum class Blend { additive, override, passthrough };

    struct Layer {
        const Object* object;
        Blend blend;
        double percent;
        bool composes_rotations, multiplies_scales;
    };

    /// One layer's curves for one property.
    struct Track {
        std::size_t layer;
        Vector constant;  ///< For the components that have no curve.
        std::array<Curve, 3> curves;

        [[nodiscard]] Vector at(double time) const;
    };

    [[nodiscard]] const std::vector<Track>& tracks(const Object* object, std::string_view property) const;
    [[nodiscard]] double weight(const Track& track, double time) const;
    [[nodiscard]] Vector value(const Object* object, std::string_view property, Vector saved, double time) const;
    [[nodiscard]] Quaternion rotation(const Node& node, double time) const;
    [[nodiscard]] Vector inherited_scale(int node, double time) const;

    const NodeTree& tree_;
    std::vector<Layer> layers_;
    std::map<std::pair<const Object*, std::string_view>, std::vector<Track>> tracks_;  ///< Lowest layer first.
};

/// FBX's names for the properties that are animated.
inline constexpr std::string_view lcl_translation = "Lcl Translation", lcl_rotation = "Lcl Rotation",
                                  lcl_scaling = "Lcl Scaling", deform_percent = "DeformPercent";

}  // namespace sinew::fbx
