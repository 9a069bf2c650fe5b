#include "sinew/choices.hpp"

#include "animation/generate/clip_table.hpp"
#include "commands/profiles/delivery.hpp"
#include "rig/naming/standard.hpp"
#include "skinning/methods/methods.hpp"

namespace sinew {

Choices choices() {
    Choices all{.plans = plan_names(),
                .input_formats = {".glb", ".gltf", ".vrm", ".fbx", ".obj", ".stl", ".ply", ".dae", ".3mf"}};
    for (const Plan plan : creature_plans) all.clips[name_of(plan)] = animation::clips_of_plan(plan);
    all.clips[all.plans.emplace_back(name_of(Plan::mechanical))] = {"operate"};
    for (const Standard& standard : built_in_standards()) all.names.push_back(standard.name);
    for (const BindingMethod& method : binding_methods()) all.methods.emplace_back(method.name);
    for (const Profile& profile : export_profiles()) {
        all.profiles.push_back({std::string(profile.name), {profile.extensions.begin(), profile.extensions.end()}});
    }
    for (const OutputFormat& format : output_formats()) all.output_formats.emplace_back(format.extension);
    return all;
}

}  // namespace sinew
