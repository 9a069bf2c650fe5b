#include "sinew/transfer.hpp"

#include "commands/job.hpp"
#include "commands/options/table.hpp"
#include "io/gltf/skin/hierarchy_transfer.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "skinning/repair/driver_updates.hpp"
#include "skinning/transfer/weight_transfer.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {
namespace {

/// The rigged model of a transfer.
struct SourceModel : SkinnedModel {
    std::vector<Clip> clips;
    VoxelizedMesh body;
};

SourceModel read_source(Job& job, const std::filesystem::path& file, bool with_clips) {
    Context& context = job.context;
    const OtherFile naming(context, file);
    const Asset asset = job.read_other();
    Rig rig = required_rig(context, asset, "it has no skin", "Name the rigged model first, and the new mesh second.");
    SourceModel source{{model_of(context, asset), std::move(rig)}};
    source.rig.weights = stored_weights(context, asset, source.mesh);
    if (with_clips) source.clips = read_clips(context, asset);
    source.body = weld_and_voxelize(context, source.mesh);
    return source;
}

}  // namespace

Report transfer(const std::filesystem::path& rigged, const std::filesystem::path& new_mesh,
                const std::filesystem::path& output, const TransferOptions& options) {
    constexpr float few_matches = 0.25F;  // A long skirt has more.
    Job job("transfer", new_mesh, output, options.run, options.files);
    return job.run([&] {
        options::validate(options);
        job.will_deliver(options.delivery);
        Context& context = job.context;
        job.will_read(rigged);
        const Model model = job.read_input();
        const SourceModel source = read_source(job, rigged, options.clips);
        if (!options.replace && stored_skeleton(context, model.asset)) {
            context.refuse("it already has a skin", "Add --replace to discard that.");
        }

        const VoxelizedMesh body = weld_and_voxelize(context, model.mesh);
        const TransferredWeights carried = context.stage("weights", [&] {
            return transfer_weights(context, {source.mesh, source.body.surface, source.body.volume}, source.rig.weights,
                                    {model.mesh, body.surface, body.volume}, options.influences);
        });
        if (carried.matched < few_matches) {
            context.warnings.emplace_back(
                "Little of the new mesh lies along the rigged one. Check its units, place and pose.");
        }
        Rig rig = source.rig;
        rig.weights = carried.weights;
        rig.correctives.clear();  // Their morph targets belong to the old mesh.

        Export result;
        result.describe(rig);
        result.influences = options.influences;
        result.asset = context.stage("write", [&] {
            std::vector<std::string>& dropped = result.dropped;
            const Asset bare = without_correctives(context, model.asset, dropped);
            const Asset skinned = with_skin(context, bare, model.mesh, rig.skeleton, carried.weights, dropped);
            const Asset grafted = with_source_hierarchy(context, skinned, source.asset, source.clips, dropped);
            return with_notes(context, grafted, rig);
        });
        if (!source.rig.correctives.empty())
            result.asset = with_new_correctives(context, result.asset, source.rig.correctives);
        return job.report(job.write_output(std::move(result)), {.method = "transfer"});
    });
}

}  // namespace sinew
