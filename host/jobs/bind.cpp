#include "sinew/bind.hpp"

#include <algorithm>

#include "overrides.hpp"
#include "part_selection.hpp"
#include "rig_notes.hpp"
#include "skeleton_file.hpp"
#include "stages.hpp"

namespace sinew {
namespace {

Skeleton own_skeleton(Job& job, const Asset& asset, const char* remedy) {
    std::optional<Skeleton> skeleton = stored_skeleton(job.context, asset);
    if (!skeleton) job.context.refuse("it has no skeleton", remedy);
    return std::move(*skeleton);
}

Skeleton given_skeleton(Job& job, const std::filesystem::path& file) {
    if (is_skeleton_file(file)) {
        SkeletonFile stored = read_skeleton_file(file);
        job.report.plan = stored.plan;
        return std::move(stored.skeleton);
    }
    Skeleton skeleton;
    job.with_other(file, [&](const Asset& donor) {
        skeleton = own_skeleton(job, donor, "Give --skeleton a skinned model, or a .json file from --save-skeleton.");
    });
    return skeleton;
}

/// A skeleton in other units, or in another place, gives weights that are valid and useless.
void check_fit(Job& job, const Body& body, const Skeleton& skeleton, const std::filesystem::path& file) {
    // In body lengths: how far off a joint may be and still count as in the model, and be computed with at all.
    constexpr float near = 0.1F, too_far = 1e4F;
    const Box& box = body.surface.box;
    std::size_t outside = 0;
    for (const Joint& joint : skeleton.joints) {
        const auto gap = [&](Vec3 world) {
            const Vec3 point = body.surface.frame.to_body(world);
            return distance(point, highest(box.low, lowest(box.high, point)));
        };
        if (!(gap(joint.position) < too_far && gap(joint.tip.value_or(joint.position)) < too_far)) {
            throw Error(ErrorKind::bad_input, file.string(), "the joint \"" + joint.name + "\" is far from the model",
                        "Give the skeleton in the model's units and place.");
        }
        if (gap(joint.position) > near) ++outside;
    }
    if (2 * outside > skeleton.joints.size()) {
        job.context.warnings.emplace_back("Most joints lie outside the model. Check the skeleton's units and place.");
    }
}

Repair repair_of(const Job& job, const Mesh& mesh, const Surface& surface, const Skeleton& skeleton,
                 const BindOptions& options) {
    const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    Repair repair;
    for (const std::string& name : options.only) append(repair.only, joints_named(job, skeleton, name));
    for (const std::string& name : options.locked_joints)
        append(repair.locked_joints, joints_named(job, skeleton, name));
    const auto locked = [&](std::uint16_t joint) { return std::ranges::count(repair.locked_joints, joint) > 0; };
    if (!repair.only.empty() && std::ranges::all_of(repair.only, locked)) {
        job.context.refuse("every joint that --only names is locked", "Name a joint in --only or in --lock, not both.");
    }
    for (const std::string& part : options.locked_parts) {
        append(repair.locked_points, select_part(job.context, mesh, surface, part));
    }
    return repair;
}

}  // namespace

Report bind(const std::filesystem::path& input, const std::filesystem::path& output, const BindOptions& options) {
    Job job("bind", input, output, options.run, options.files);
    return job.run([&] {
        job.will_deliver(options.delivery);
        check_options(job, options.weights);
        job.will_read(options.skeleton);
        const bool given = !options.skeleton.empty();
        const bool repairs = !options.only.empty() || !options.locked_joints.empty() || !options.locked_parts.empty();
        if (given && repairs) {
            job.context.refuse("its old weights cannot be kept on another skeleton",
                               "Leave out --skeleton, or --only, --lock and --lock-part.");
        }
        const Model model = job.read_input();
        if (given && !options.replace) refuse_skinned(job, model.asset);
        const Skeleton skeleton =
            given ? given_skeleton(job, options.skeleton)
                  : own_skeleton(job, model.asset, "Give one with --skeleton, or let \"sinew rig\" find one.");

        if (const RigNotes notes = stored_notes(job.context, model.asset); !given && !notes.plan.empty())
            job.report.plan = notes.plan;

        const Body body = make_body(job, model.mesh);
        check_fit(job, body, skeleton, given ? options.skeleton : input);
        const Repair repair = repair_of(job, model.mesh, body.surface, skeleton, options);
        Weights weights = weigh(job, model.mesh, body, skeleton, options.weights);
        if (repairs) {
            weights = job.context.stage("weights", [&] {
                return repair_weights(body.surface, stored_weights(job.context, model.asset, model.mesh), weights,
                                      repair);
            });
            job.report.influences = weights.influences;
        }

        job.write_output([&] {
            return given ? with_rig(job.context, model.asset, model.mesh, skeleton, weights, job.report.dropped)
                         : with_weights(job.context, model.asset, model.mesh, weights);
        });
    });
}

}  // namespace sinew
