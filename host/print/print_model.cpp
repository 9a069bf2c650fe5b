#include "print/print_model.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/rotation.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/model.hpp"
#include "kernels/backend.hpp"
#include "rig/named_poses.hpp"

namespace sinew::print {
namespace {

/// The clip and the time that `wanted` names as CLIP or CLIP@SECONDS, if there is such a clip.
std::optional<std::pair<Clip, float>> clip_time(Context& context, const Asset& asset, const std::string& wanted) {
    if (wanted.empty()) return {};
    const std::size_t sign = wanted.rfind('@');
    float time = 0;
    const char* end = wanted.data() + wanted.size();
    const bool timed = sign != std::string::npos && std::from_chars(wanted.data() + sign + 1, end, time).ptr == end;
    for (const Clip& clip : read_clips(context, asset)) {
        if (clip.name != (timed ? wanted.substr(0, sign) : wanted)) continue;
        if (time >= 0 && time <= clip_duration(clip)) return {{clip, time}};
        context.refuse(fmt::format("the clip \"{}\" has no time {}", clip.name, time),
                       fmt::format("Give one from 0 to {}.", clip_duration(clip)));
    }
    return {};
}

/// The asset with its morph targets resting as the clip has them at that time.
Asset with_morphs_at(const Asset& asset, const Clip& clip, float time) {
    Document document = *asset.document;
    for (const Channel& channel : clip.channels) {
        if (channel.property == Animated::morph_weights)
            document.json["nodes"][channel.node]["weights"] = channel_value(channel, time);
    }
    return {std::make_shared<const Document>(std::move(document))};
}

/// The skinning matrices of the test pose that `wanted` names.
std::vector<Affine> test_pose(Context& context, const Asset& asset, const Rig& rig, const std::string& wanted) {
    std::string known;
    for (const Clip& clip : read_clips(context, asset)) known += ", " + clip.name + "@SECONDS";
    for (const NamedPose& pose : is_mechanism(asset) ? std::vector<NamedPose>() : named_poses(rig)) {
        if (pose.name == wanted) return skinning_matrices_of(rig, pose.pose);
        known += ", " + pose.name;
    }
    context.refuse("it has no pose \"" + wanted + '"',
                   known.empty() ? "Give it a clip first." : "Give one of " + known.substr(2) + ".");
}

/// Takes from each range what the pose has used of it.
void offset_ranges(Machine& machine, std::span<const Affine> pose) {
    for (std::size_t k = 0; k < machine.motions.size(); ++k) {
        Articulation& motion = machine.motions[k];
        const int parent = machine.skeleton.joints[k].parent;
        if (motion.type != "hinge" || parent < 0) continue;
        const Vec3 mark = perpendicular(motion.axis), moved = map_vector(inverse(pose[parent]) * pose[k], mark);
        const float middle = (motion.least + motion.most) / 2;
        const float angle = std::atan2(dot(cross(mark, moved), motion.axis), dot(mark, moved)) * 180 / pi;
        const float used = middle + std::remainder(angle - middle, 360.0F);
        motion.least = std::min(motion.least - used, 0.0F);
        motion.most = std::max(motion.most - used, 0.0F);
    }
}

/// Each joint by its own map.
void move_joints(PrintModel& model, std::span<const Affine> maps) {
    Skeleton& skeleton = model.machine ? model.machine->skeleton : model.rig.skeleton;
    for (std::size_t k = 0; k < skeleton.joints.size(); ++k) {
        const auto rotated = [&](Vec3 direction) { return normalized(map_vector(maps[k], direction)); };
        skeleton.joints[k].position = map_point(maps[k], skeleton.joints[k].position);
        if (model.machine) {
            model.machine->motions[k].axis = rotated(model.machine->motions[k].axis);
            continue;
        }
        JointAxes& axes = model.rig.axes[k];
        axes.end = map_point(maps[k], axes.end);
        axes.along = rotated(axes.along);
        axes.hinge = rotated(axes.hinge);
    }
}

/// It reaches beyond the lowest parts and the middle of the surface, so that the print does not tip over. The feet sink
/// into it, since a point of contact would snap.
Box base_under(const SolidMesh& mesh, float size, float thickness) {
    constexpr float low_parts = 0.06F, border = 0.06F, steadying = 0.14F, sinking = 0.01F;  // Of the size.
    Box base;
    Vec3 moment;
    float area = 0;
    for (const Triangle& t : mesh.triangles) {
        const float own = length(area_normal(mesh.points, t));
        for (const std::uint32_t corner : {t.a, t.b, t.c}) {
            if (mesh.points[corner].z < low_parts * size) base.add(mesh.points[corner]);
            moment += mesh.points[corner] * own;
            area += own;
        }
    }
    if (area > 0) base.add(box_around(moment / area, steadying * size));
    base = {base.low - Vec3{border, border, 0} * size, base.high + Vec3{border, border, 0} * size};
    base.high.z = std::min(sinking * size, thickness / 2);
    base.low.z = base.high.z - thickness;
    return base;
}

}  // namespace

void add_base(const Box& base, DistanceGrid& body) {
    const Vec3 half = base.size() / 2, margin = Vec3{2, 2, 2} * body.grid.spacing;
    const float rounding = 0.3F * std::min(half.x, half.y);
    for_cells_in(body.grid, {base.low - margin, base.high + margin}, [&](std::uint32_t index, Cell cell) {
        const Vec3 at = cell_centre(body.grid, cell) - base.centre();
        const float x = std::max(std::abs(at.x) - half.x + rounding, 0.0F);
        const float y = std::max(std::abs(at.y) - half.y + rounding, 0.0F);
        body.values[index] =
            std::min(body.values[index], std::max(std::hypot(x, y) - rounding, std::abs(at.z) - half.z));
    });
}

PrintModel prepare_print(Context& context, const Asset& given, const PrintOptions& options, bool articulated) {
    Asset asset = is_mechanism(given) ? with_temporary_skin(given) : given;
    const auto moment = clip_time(context, asset, options.pose);
    if (moment) asset = with_morphs_at(asset, moment->first, moment->second);
    const Mesh mesh = flatten(context, asset);
    PrintModel model{{mesh.points, mesh.triangles}};
    if (articulated && is_mechanism(asset)) model.machine = stored_machine(context, asset, mesh);
    if (articulated || !options.pose.empty()) {
        model.rig = read_rig(context, {asset, mesh});
    }
    if (!options.pose.empty()) {
        const std::vector<Affine> pose = moment ? sample_clip(context, asset, moment->first, {&moment->second, 1})
                                                : test_pose(context, asset, model.rig, options.pose);
        const auto staged = context.backend->stage(mesh.points, mesh.triangles);
        model.mesh.points =
            context.backend->skin(*staged, model.rig.weights, pose, static_cast<std::uint32_t>(pose.size()));
        if (model.machine) offset_ranges(*model.machine, pose);
        move_joints(model, pose);
    }
    // It stands on the bed, and faces the printer's front, which is -Y.
    const Rig notes = stored_notes(context, asset);
    const Vec3 up = notes.up, forward = notes.forward;
    const Quat rotation = inverse(rotation_to_axes(cross(up, forward), -forward, up));
    Box box;
    for (const Triangle& t : mesh.triangles) {
        for (const std::uint32_t point : {t.a, t.b, t.c}) box.add(rotate(rotation, model.mesh.points[point]));
    }
    if (!std::isnormal(box.longest_side())) context.refuse("it has no size", "Export the model again.");
    // Half a millimetre suits a nozzle. A small print gets finer cells, and a large one coarser.
    const auto size = static_cast<float>(options.size);
    const float finest = (size + static_cast<float>(options.base)) / 320;
    const float cell = std::max(std::min(0.5F, size / 128), finest), scale = (size - cell) / box.longest_side();
    Affine to_printer = rigid_transform(rotation, -box.low);
    for (Vec3* column : {&to_printer.x, &to_printer.y, &to_printer.z, &to_printer.origin}) *column = *column * scale;
    for (Vec3& point : model.mesh.points) point = (rotate(rotation, point) - box.low) * scale;
    move_joints(model, std::vector(model.rig.size(), to_printer));
    const float margin = articulated ? 12.3F : 4.3F;  // Cells. No whole number, so that flat faces lie between centres.
    Box held{{}, box.size() * scale};
    if (options.base > 0) {
        // A plate that is thinner than this could slip between the cells' centres.
        held.add(
            model.base.emplace(base_under(model.mesh, size, std::max(static_cast<float>(options.base), 1.5F * cell))));
    }
    const Vec3 cells = held.size() / cell + Vec3{2, 2, 2} * (margin + 0.5F);
    model.grid = {held.low - Vec3{1, 1, 1} * (margin * cell), cell, static_cast<int>(cells.x),
                  static_cast<int>(cells.y), static_cast<int>(cells.z)};
    return model;
}

}  // namespace sinew::print
