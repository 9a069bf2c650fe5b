#include "commands/profiles/delivery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/box.hpp"
#include "io/encodings.hpp"
#include "io/export/model_transform.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/naming_file.hpp"
#include "io/vrm/avatar.hpp"
#include "rig/role.hpp"
#include "rig/t_pose.hpp"
#include "sinew/rig.hpp"

namespace sinew {
namespace {

/// "a, b or c". There is at least one word.
std::string either_of(const std::vector<std::string_view>& words) {
    return fmt::format("{}{}{}", fmt::join(words.begin(), words.end() - 1, ", "), words.size() > 1 ? " or " : "",
                       words.back());
}

/// Carries out `height` and `ground`.
void size_and_ground(Context& context, const DeliveryOptions& options, Export& model) {
    if (options.height == 0 && !options.ground) return;
    const Asset& asset = model.asset;
    const Rig notes = stored_notes(context, asset);
    const Stance stance = squared_stance(notes.up, notes.forward);
    const Quat upright = rotation_between(stance.up, {0, 1, 0});
    const Mesh mesh = flatten(context, asset);
    Box box;
    for (const auto [a, b, c] : mesh.triangles) {
        for (const std::uint32_t corner : {a, b, c}) box.add(rotate(upright, mesh.points[corner]));
    }
    Similarity similarity;
    if (options.height > 0) {
        const float height = box.high.y - box.low.y;
        if (!(height > 1e-5F * box.longest_side()))
            context.refuse("it is flat, so it has no height to set", "Leave out --height.");
        similarity.scale = static_cast<float>(options.height / height);
        model.changes.push_back(fmt::format("Its height went from {:.4g} m to {:.4g} m.", height, options.height));
    }
    if (options.ground) {
        Vec3 middle = (box.low + box.high) / 2;
        // A sword or a tail should not push a biped off its own feet.
        const int hips = notes.plan == Plan::biped ? find_joint(model.skeleton, BodyPart::hips) : -1;
        if (hips >= 0) middle = rotate(upright, model.skeleton.joints[hips].position);
        similarity.rotation = upright;
        similarity.translation = Vec3{middle.x, box.low.y, middle.z} * -similarity.scale;
        model.changes.emplace_back(stance.up == Vec3{0, 1, 0}
                                       ? "It was stood on the origin."
                                       : "It was turned to have +Y up, and stood on the origin.");
    }
    model.skeleton = transformed(model.skeleton, similarity);
    model.asset = transformed(context, asset, similarity);
}

}  // namespace

void Export::describe(const Rig& rig, int most_influences) {
    plan = rig.plan == Plan::none ? Plan::other : rig.plan;
    skeleton = rig.skeleton;
    influences = std::max(most_influences, plan == Plan::mechanical ? 1 : 0);
}

Delivery plan_delivery(const std::filesystem::path& output, const DeliveryOptions& options) {
    const Context about{.file = output.string()};
    const std::string extension = lower_case(output.extension().string());
    const std::span formats = output_formats();
    const auto format = std::ranges::find(formats, extension, &OutputFormat::extension);
    if (format == formats.end()) {
        std::vector<std::string_view> extensions(formats.size());
        std::ranges::transform(formats, extensions.begin(), &OutputFormat::extension);
        about.refuse("its extension names no format that sinew writes",
                     "End the output's name in " + either_of(extensions) + ".");
    }
    Delivery delivery{output, options, &*format};
    const std::string name(options.profile.empty() ? delivery.format->profile : options.profile);
    if (name.starts_with("print") && options.height != 0) {
        about.refuse("a print is not sized by --height", "Give its longest side in millimetres with --size.");
    }
    if (!name.starts_with("print") && options.print != PrintOptions{}) {
        about.refuse("--size, --pose, --base, --wall and --clearance are for prints",
                     "End the output's name in .stl or .3mf, or leave them out.");
    }
    if (name == "print-articulated" && options.print.base != 0) {
        about.refuse("a base would join the feet of an articulated print",
                     "Leave out --base, or use the print profile.");
    }
    if (name != "avatar" && !(options.author.empty() && options.license.empty())) {
        about.refuse("--author and --license are for avatars", "End the output's name in .vrm, or leave them out.");
    }
    if (!is_avatar_license(options.license)) {
        about.refuse("there is no licence \"" + options.license + '"',
                     "Give cc0, cc-by, or an address that starts with https://.");
    }
    if (name.empty()) return delivery;
    delivery.profile = &*std::ranges::find(export_profiles(), name, &Profile::name);
    if (std::ranges::count(delivery.profile->extensions, extension) == 0) {
        about.refuse(
            "the " + name + " profile cannot be written as " + extension,
            "End the output's name in " + either_of(delivery.profile->extensions) + ", or choose another profile.");
    }
    return delivery;
}

Sentences apply_profile_defaults(const Context& context, const Delivery& delivery, RigOptions& options) {
    Sentences changes;
    const Profile* const profile = delivery.profile;
    if (profile == nullptr) return changes;
    if (options.weights.most_influences() > profile->most_influences) {
        context.refuse(fmt::format("the {} profile allows {} joints a vertex, and {} were asked for", profile->name,
                                   profile->most_influences, options.weights.most_influences()),
                       "Lower --influences, or use the film profile.");
    }
    if (profile->defaults != nullptr) profile->defaults(context, options, changes);
    return changes;
}

std::vector<EncodedFile> deliver(Context& context, const Delivery& delivery, Export& model) {
    return naming_file(context.file, [&] {
        size_and_ground(context, delivery.options, model);
        if (delivery.profile != nullptr && delivery.profile->finish != nullptr)
            delivery.profile->finish(context, delivery, model);
        if (is_mechanism(model.asset)) {
            const Machine machine = stored_machine(context, model.asset, flatten(context, model.asset));
            model.plan = Plan::mechanical;
            model.skeleton = machine.skeleton;
            model.articulations = machine.motions;
        }
        return delivery.format->encode(context, delivery, model);
    });
}

}  // namespace sinew
