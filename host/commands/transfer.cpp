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
        SkinnedModel source;
        std::vector<Clip> clips;
        VoxelizedMesh source_body;
        {
            const OtherFile naming(context, rigged);
            const Asset asset = job.read();
            source.rig =
                required_rig(context, asset, "it has no skin", "Name the rigged model first, and the new mesh second.");
            source.asset = asset;
            source.mesh = flatten(context, asset);
            source.rig.weights = stored_weights(context, asset, source.mesh);
            if (options.clips) clips = read_clips(context, asset);
            source_body = weld_and_voxelize(context, source.mesh);
        }
        if (!options.replace && stored_skeleton(context, model.asset)) {
            context.refuse("it already has a skin", "Add --replace to discard that.");
        }

        const VoxelizedMesh body = weld_and_voxelize(context, model.mesh);
        const TransferredWeights carried = context.stage("weights", [&] {
            return transfer_weights(context, source, source_body, model.mesh, body, options.influences);
        });
        if (carried.matched < few_matches) {
            context.warnings.emplace_back(
                "Little of the new mesh lies along the rigged one. Check its units, place and pose.");
        }
        Rig rig = source.rig;
        rig.weights = carried.weights;
        rig.correctives.clear();  // Their morph targets belong to the old mesh.

        Export result;
        result.describe(rig, options.influences);
        result.asset = context.stage("write", [&] {
            std::vector<std::string>& dropped = result.dropped;
            const Asset bare = without_correctives(context, model.asset, dropped);
            const Asset skinned = with_skin(context, bare, model.mesh, rig.skeleton, carried.weights, dropped);
            const Asset grafted = with_source_hierarchy(context, skinned, source.asset, clips, dropped);
            return with_notes(context, grafted, rig);
        });
        if (!source.rig.correctives.empty())
            result.asset = with_new_correctives(context, result.asset, source.rig.correctives);
        return job.report(job.write_output(std::move(result)), {.method = "transfer"});
    });
}

}  // namespace sinew
