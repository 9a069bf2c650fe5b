// A rig as it is measured, whichever format it came in.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "core/weight_rows.hpp"
#include "io/model.hpp"
#include "sinew/evaluate.hpp"

namespace sinew {

/// A skinned model whose rows may have any number of joints, as other tools' do. The asset has no document if the rig
/// came as text.
struct MeasuredModel : Model {
    Skeleton skeleton;
    WeightRows weights;  ///< For each point of the mesh.
    std::vector<std::filesystem::path> sources;
};

/// Reads `context.file`: a model, or a rig in RigNet's text format. Nothing if it has no skin.
std::optional<MeasuredModel> read_rigged_model(Context& context);

/// Likewise, but refuses a model that has no skin.
MeasuredModel read_skinned_model(Context& context);

/// Makes each row sum to 1. Refuses a negative weight, or a point of a triangle that has none.
void normalise_rows(const std::filesystem::path& file, const Mesh& mesh, WeightRows& rows);

/// The poses in which a rig is measured.
struct MeasuredPoses {
    std::vector<Affine> joints;  ///< poses × joints, from rest to posed.
    std::size_t count = 0;
    bool random = false;  ///< The model has no clip that bends its skeleton.
};

MeasuredPoses measured_poses(Context& context, const MeasuredModel& model, const PoseOptions& options);

}  // namespace sinew
