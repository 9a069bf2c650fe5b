// Models in and out. Whatever its format, a model is held as a glTF document with everything in it kept.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/mesh.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct Document;

/// An immutable document. Copies share it.
struct Asset {
    std::shared_ptr<const Document> document;
};

Asset read_asset(Context& context, const std::filesystem::path& file,
                 const std::vector<std::filesystem::path>& texture_folders);

/// Every file that the asset was read from: the model, its buffers, its materials and its textures.
std::vector<std::filesystem::path> source_files(const Asset& asset);

/// The scene at rest, without colliders, hidden meshes and lower levels of detail. Refuses one with no triangles.
Mesh flatten(Context& context, const Asset& asset);

/// The joints of all the asset's skins, in world space at rest; nothing if it has no skin.
std::optional<Skeleton> stored_skeleton(Context& context, const Asset& asset);

/// The weights of each point of `mesh`, on the joints of `stored_skeleton`. A mesh that has no skin follows the bone
/// that it is parented to, or else the first.
Weights stored_weights(Context& context, const Asset& asset, const Mesh& mesh);

/// The asset on a new skeleton, in world space. `weights` has a row for each point of `mesh`. Any old skin is
/// removed, and `dropped` gains a line for each thing that went with it.
Asset with_skin(Context& context, const Asset& asset, const Mesh& mesh, const Skeleton& skeleton,
                const Weights& weights, std::vector<std::string>& dropped);

/// The asset with its own skeleton and clips, and new weights on the joints of `stored_skeleton`. A mesh that has no
/// skin and is parented to a bone stays so.
Asset with_weights(Context& context, const Asset& asset, const Mesh& mesh, const Weights& weights);

/// Refuses, before any work is done, an output that `write_asset` would refuse, or that is one of `inputs`.
void check_model_output(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs = {});

/// Writes GLB or glTF, as the extension says, whole or not at all, and never over a file that the asset was read from.
void write_asset(Context& context, const Asset& asset, const std::filesystem::path& file);

}  // namespace sinew
