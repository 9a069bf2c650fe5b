#include "mechanism/assembly.hpp"
#include "mechanism/contacts.hpp"
#include "mechanism/rotors.hpp"

namespace sinew::mechanism {
namespace {

constexpr std::size_t max_parts = 64;

float box_volume(const Box& box) {
    const Vec3 size = highest(box.size(), {});
    return size.x * size.y * size.z;
}

/// Intersection over union, by volume.
float box_iou(const Box& a, const Box& b) {
    const float both = box_volume({highest(a.low, b.low), lowest(a.high, b.high)});
    return both / (box_volume(a) + box_volume(b) - both);
}

/// A propeller is small relative to its aircraft, but touches it only at the hub.
bool spins_on(const ShellSet& model, const MachinePart& part, const MachinePart& host) {
    if (part.shape.box.longest_side() < 0.06F) return false;
    const RigidShape shape = merge_shells(model, part.shells);
    const std::optional<Vec3> axis = blade_axis(shape, 2);
    return axis && is_at_hub(shape, *axis, tight_contact(model, part, host));
}

/// A door frame has about the same box as its door and may have less area, but surrounds an upright slab.
bool is_frame_of(const ShellSet& model, const MachinePart& part, const MachinePart& slab) {
    const RigidShape frame = merge_shells(model, part.shells), door = merge_shells(model, slab.shells);
    const Vec3 across = cross(y_axis, door.axes[2]);
    const Interval outer = extent(frame.corners, across), inner = extent(door.corners, across);
    return std::abs(door.axes[2].y) < 0.1F && door.widths[2] < 0.3F * door.widths[1] && outer.low < inner.low &&
           outer.high > inner.high && frame.box.high.y > door.box.high.y;
}

/// A bar handle, brace or pane: it lies within the outline of a slab, and is slender or flat against it.
bool is_trim(const ShellSet& model, const MachinePart& part, const MachinePart& host, float contact) {
    const RigidShape &slab = model.shells[host.shells[0]], &trim = model.shells[part.shells[0]];
    const Box bounds = host.shape.box.expanded(0.2F * host.shape.box.longest_side());
    const Box& own = part.shape.box;
    const bool within = bounds.contains(own.low) && bounds.contains(own.high);
    return !part.is_named() && within && std::abs(slab.axes[2].y) < 0.1F && slab.widths[2] < 0.3F * slab.widths[1] &&
           host.shape.box.longest_side() < 0.9F && part.shape.area < 0.6F * host.shape.area &&
           (trim.widths[1] < 0.2F * trim.widths[0] ? part.shape.area < 0.3F * host.shape.area
                                                   : contact > part.shape.area);
}

/// The larger part of which `parts[index]` is a detail, or -1. Bolts and handles are small; bands and linings have
/// about the same box as their host.
int host_of(const ShellSet& model, std::span<const MachinePart> parts, int index, const std::map<int, float>& touched) {
    const MachinePart& part = parts[index];
    if (part.stated >= 0 || part.moves()) return -1;
    const int label = model.shells[part.shells[0]].label;
    const auto label_of = [&](int k) { return model.shells[parts[k].shells[0]].label; };
    const float min_side = !part.is_named() ? (label < 0 ? 0.2F : 0.12F) : 0.04F;
    const bool small = part.shape.box.longest_side() < min_side || index >= static_cast<int>(max_parts) ||
                       (!part.is_named() && part.shape.area < 0.008F * model.area);
    int host = -1;
    float best = 0;
    for (int k = 0; k < index; ++k) {
        const auto contact = touched.find(k);
        const float iou = box_iou(part.shape.box.expanded(0.02F), parts[k].shape.box.expanded(0.02F));
        const bool same_group = label >= 0 && label == label_of(k);
        const bool named_differently = part.is_named() && part.named != parts[k].named;
        float affinity = 0;
        if (contact != touched.end() && !small && k > 0 && is_trim(model, part, parts[k], contact->second)) {
            affinity = 2 + contact->second / part.shape.area;
        } else if (contact != touched.end() && (small || (iou > 0.55F && !named_differently))) {
            if (!small && index == 1 && label >= 0 && is_frame_of(model, part, parts[k])) continue;
            if (!small && k == 0 && label >= 0 && is_frame_of(model, parts[k], part)) continue;
            affinity = 1 + contact->second / part.shape.area;
        } else if (small) {
            const Vec3 at = part.shape.box.centre();
            const Box& box = parts[k].shape.box;
            const float gap = distance(at, box.closest_point(at));
            affinity = (same_group ? 0.9F : 0.5F) / (1 + 50 * gap + box.longest_side() / 10);
        }
        if (affinity > best) std::tie(best, host) = std::pair(affinity, k);
    }
    const bool may_spin = small && label >= 0 && index < static_cast<int>(max_parts) && touched.contains(host);
    return may_spin && spins_on(model, part, parts[host]) ? -1 : host;
}

}  // namespace

void merge_fixed_details(const ShellSet& model, std::vector<MachinePart>& parts) {
    std::vector<std::map<int, float>> areas = contact_areas(model, parts);
    for (int k = static_cast<int>(parts.size()); k-- > 1;) {
        const int host = host_of(model, parts, k, areas[k]);
        if (host < 0) continue;
        std::ranges::copy(parts[k].shells, std::back_inserter(parts[host].shells));
        parts[k].shells.clear();
        for (const auto& [other, area] : areas[k]) {
            areas[host][other] += area;
            areas[other][host] += area;
        }
    }
    std::erase_if(parts, [](const MachinePart& part) { return part.shells.empty(); });
}

}  // namespace sinew::mechanism
