#include "sinew/transfer.hpp"

#include "commands/driven_stages.hpp"
#include "commands/options/table.hpp"
#include "commands/stages.hpp"
#include "io/gltf/grafting.hpp"
#include "io/gltf/rig_additions.hpp"
#include "io/gltf/rig_notes.hpp"
#include "skinning/transfer/weight_transfer.hpp"

namespace sinew {
namespace {

/// The rigged model of a transfer.
struct RigDonor {
    Model model;
    Skeleton skeleton;
    Weights weights;
    std::vector<Clip> clips;
    RigNotes notes;
    bool corrected = false;
    Body body;
};

RigDonor read_donor(Job& job, const std::filesystem::path& file, bool with_clips) {
    RigDonor donor;
    job.with_other(file, [&](const Asset& asset) {
        Context& context = job.context;
        std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
        if (!skeleton) context.refuse("it has no skin", "Name the rigged model first, and the new mesh second.");
        donor.skeleton = std::move(*skeleton);
        donor.model = {asset, flatten(context, asset)};
        donor.weights = stored_weights(context, asset, donor.model.mesh);
        if (with_clips) donor.clips = read_clips(context, asset);
        donor.notes = stored_notes(context, asset);
        donor.corrected = !donor.notes.correctives.empty();
        donor.notes.correctives.clear();  // Their morph targets belong to the old mesh.
        donor.body = make_body(job, donor.model.mesh);
    });
    return donor;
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
        const RigDonor donor = read_donor(job, rigged, options.clips);
        if (!options.replace && stored_skeleton(context, model.asset)) {
            context.refuse("it already has a skin", "Add --replace to discard that.");
        }

        const Body body = make_body(job, model.mesh);
        const TransferredWeights carried = context.stage("weights", [&] {
            return transfer_weights(context, {donor.model.mesh, donor.body.surface, donor.body.volume}, donor.weights,
                                    {model.mesh, body.surface, body.volume}, options.influences);
        });
        if (carried.matched < few_matches) {
            context.warnings.emplace_back(
                "Little of the new mesh lies along the rigged one. Check its units, place and pose.");
        }
        job.report.skeleton = donor.skeleton;
        if (donor.notes.plan != Plan::none) job.report.plan = name_of(donor.notes.plan);
        job.report.method = "transfer";
        job.report.influences = options.influences;

        Asset result = context.stage("write", [&] {
            std::vector<std::string>& dropped = job.report.dropped;
            const Asset bare = without_correctives(context, model.asset, dropped);
            const Asset skinned = with_rig(context, bare, model.mesh, donor.skeleton, carried.weights, dropped);
            const Asset grafted = with_hierarchy_of(context, skinned, donor.model.asset, donor.clips, dropped);
            return with_notes(context, grafted, donor.notes);
        });
        if (donor.corrected) result = remake_correctives(job, result);
        job.write_output([&] { return result; });
    });
}

}  // namespace sinew
