#include "io/model.hpp"

#include <algorithm>

#include "io/gltf/scene/geometry_edit.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"

namespace sinew {

Model model_of(Context& context, const Asset& asset) {
    return {asset, flatten(context, asset)};
}

std::vector<std::uint32_t> edit_geometry(Context& context, Model& model, std::span<const PieceEdit> edits) {
    Model result = model_of(context, with_geometry(context, model.asset, model.mesh, edits));
    std::vector<std::uint32_t> sources;
    for (std::size_t index = 0; index < model.mesh.pieces.size(); ++index) {
        const Piece& piece = model.mesh.pieces[index];
        const auto edit = std::ranges::find(edits, index, &PieceEdit::piece);
        if (edit == edits.end() || edit->vertices.empty()) {
            for (std::uint32_t k = 0; k < piece.point_count; ++k) sources.push_back(piece.first_point + k);
            continue;
        }
        for (const NewVertex& vertex : edit->vertices) {
            const auto most = std::ranges::max_element(vertex.barycentric) - vertex.barycentric.begin();
            sources.push_back(piece.first_point + vertex.from[most]);
        }
    }
    model = std::move(result);
    return sources;
}

std::optional<Rig> stored_rig(Context& context, const Asset& asset) {
    std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
    if (!skeleton) return {};
    Rig rig = stored_notes(context, asset);
    rig.skeleton = std::move(*skeleton);
    return rig;
}

Rig required_rig(Context& context, const Asset& asset, const char* cause, const char* remedy) {
    std::optional<Rig> rig = stored_rig(context, asset);
    if (!rig) context.refuse(cause, remedy);
    return std::move(*rig);
}

Rig read_rig(Context& context, const Model& model) {
    Rig rig = required_rig(context, model.asset, "it has no skin", "Run \"sinew rig\" on it first.");
    rig.weights = stored_weights(context, model.asset, model.mesh);
    return analysed(std::move(rig), model.mesh);
}

Asset with_rig(Context& context, const Model& model, const Rig& rig, std::vector<std::string>& dropped) {
    const Asset bare = without_correctives(context, model.asset, dropped);
    return with_notes(context, with_skin(context, bare, model.mesh, rig.skeleton, rig.weights, dropped), rig);
}

}  // namespace sinew
