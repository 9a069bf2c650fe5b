// How close a rig is to an artist's. docs/research.md defines each measure.
#pragma once

#include <array>
#include <vector>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

struct MeasureName {
    const char* name;
    const char* meaning;
    bool higher_is_better = false;
};

/// In the order of every table.
inline constexpr std::array<MeasureName, 4> skeleton_measures{{
    {"j2j", "Chamfer distance between the two sets of joints"},
    {"j2b", "Chamfer distance from joints to the other rig's bones"},
    {"b2b", "Chamfer distance between the two sets of bones"},
    {"motion", "Percent of the artist's motion that the rig cannot follow, however its joints are turned"},
}};
inline constexpr std::array<MeasureName, 9> weight_measures{{
    {"deform", "Mean distance from the artist's skin, in percent of the model's longest side"},
    {"deform99", "That distance at its worst pose, for the worst hundredth of the area"},
    {"deform_max", "That distance at the worst vertex and pose"},
    {"l1", "Distance between the weights, from 0 to 2, averaged by area"},
    {"vertex_l1", "The same, with every vertex counting alike"},
    {"precision", "Share of a vertex's joints that the artist gave it too", true},
    {"recall", "Share of the artist's joints for a vertex that it has", true},
    {"stretch", "Root mean square change in the length of edges, in percent"},
    {"seams", "Percent of vertices whose weights differ from another's in the same place"},
}};

/// Refuses an artist's model that has no area to measure over.
void check_measurable(const Context& context, const MeasuredModel& artist);

Measures measure_skeleton(const MeasuredModel& artist, const MeasuredModel& rig);

/// The measure "motion", for any two skeletons. Nothing if the poses bend nothing.
std::optional<double> measure_motion(Context& context, const MeasuredModel& artist, const MeasuredModel& rig,
                                     const MeasuredPoses& poses);

/// The rig's weights at the artist's vertices, on the artist's joints. Joints are matched by name, or else by position.
/// Nothing, with a warning, if a deforming joint has no match.
std::optional<WeightRows> weights_at_artist(Context& context, const MeasuredModel& artist, const MeasuredModel& rig);

struct WeightErrors {
    Measures measures;
    std::vector<float> deform;  ///< For each of the artist's vertices: the mean over the poses.
};

/// `weights` are on the artist's vertices and joints.
WeightErrors measure_weights(const MeasuredModel& artist, const WeightRows& weights, const MeasuredPoses& poses);

/// The measure "seams".
double open_seams(std::span<const Vec3> points, const WeightRows& weights);

}  // namespace sinew
