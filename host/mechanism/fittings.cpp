#include "mechanism/fittings.hpp"

#include "mechanism/contacts.hpp"
#include "mechanism/rotors.hpp"

namespace sinew::machine {
namespace {

constexpr std::size_t most_parts = 64;

float box_volume(const Box& box) {
    const Vec3 size = highest(box.size(), {});
    return size.x * size.y * size.z;
}

/// The volume that two boxes share, over what they fill together.
float box_likeness(const Box& a, const Box& b) {
    const float both = box_volume({highest(a.low, b.low), lowest(a.high, b.high)});
    return both / (box_volume(a) + box_volume(b) - both);
}

/// A propeller is small beside its aeroplane, but is held by its hub alone.
bool spins_on(const Workshop& workshop, const Component& part, const Component& host) {
    if (part.lump.box.longest_side() < 0.06F) return false;
    const Lump lump = joined(workshop, part.shells);
    const std::optional<Vec3> axis = blade_axis(lump, 2);
    return axis && is_at_hub(lump, *axis, grip_between(workshop, part, host));
}

/// A narrow frame fills the same box as its door, and may have less area. It stands round the edge of an upright slab.
bool frames(const Workshop& workshop, const Component& part, const Component& slab) {
    const Lump frame = joined(workshop, part.shells), door = joined(workshop, slab.shells);
    const Vec3 across = cross(upward, door.axes[2]);
    const Interval outer = extent(frame.corners, across), inner = extent(door.corners, across);
    return std::abs(door.axes[2].y) < 0.1F && door.widths[2] < 0.3F * door.widths[1] && outer.low < inner.low &&
           outer.high > inner.high && frame.box.high.y > door.box.high.y;
}

/// A bar handle, a brace or a pane on a door: it lies within the outline of a slab, and is slender or stuck flat on it.
bool is_trim(const Workshop& workshop, const Component& part, const Component& host, float contact) {
    const Lump &slab = workshop.shells[host.shells[0]], &trim = workshop.shells[part.shells[0]];
    const Box room = grown(host.lump.box, 0.2F * host.lump.box.longest_side());
    const Box& own = part.lump.box;
    const bool within = overlap(room, {own.low, own.low}) && overlap(room, {own.high, own.high});
    return part.named.empty() && within && std::abs(slab.axes[2].y) < 0.1F && slab.widths[2] < 0.3F * slab.widths[1] &&
           host.lump.box.longest_side() < 0.9F && part.lump.area < 0.6F * host.lump.area &&
           (trim.widths[1] < 0.2F * trim.widths[0] ? part.lump.area < 0.3F * host.lump.area : contact > part.lump.area);
}

/// The larger part that `parts[index]` is a mere fitting of, or -1. Bolts and handles are small; bands and linings
/// fill the same box as what they are on.
int host_of(const Workshop& workshop, std::span<const Component> parts, int index,
            const std::map<int, float>& touched) {
    const Component& part = parts[index];
    if (part.stated >= 0 || !part.role.empty()) return -1;
    const int label = workshop.shells[part.shells[0]].label;
    const auto label_of = [&](int k) { return workshop.shells[parts[k].shells[0]].label; };
    const float least_side = part.named.empty() ? (label < 0 ? 0.2F : 0.12F) : 0.04F;
    const bool small = part.lump.box.longest_side() < least_side || index >= static_cast<int>(most_parts) ||
                       (part.named.empty() && part.lump.area < 0.008F * workshop.area);
    int host = -1;
    float best = 0;
    for (int k = 0; k < index; ++k) {
        const auto contact = touched.find(k);
        const float likeness = box_likeness(grown(part.lump.box, 0.02F), grown(parts[k].lump.box, 0.02F));
        const bool kin = label >= 0 && label == label_of(k);
        const bool rival = !part.named.empty() && part.named != parts[k].named;
        float claim = 0;
        if (contact != touched.end() && !small && k > 0 && is_trim(workshop, part, parts[k], contact->second)) {
            claim = 2 + contact->second / part.lump.area;
        } else if (contact != touched.end() && (small || (likeness > 0.55F && !rival))) {
            if (!small && index == 1 && label >= 0 && frames(workshop, part, parts[k])) continue;
            if (!small && k == 0 && label >= 0 && frames(workshop, parts[k], part)) continue;
            claim = 1 + contact->second / part.lump.area;
        } else if (small) {
            const Vec3 at = part.lump.box.centre();
            const Box& box = parts[k].lump.box;
            const float gap = distance(at, highest(box.low, lowest(at, box.high)));
            claim = (kin ? 0.9F : 0.5F) / (1 + 50 * gap + box.longest_side() / 10);
        }
        if (claim > best) std::tie(best, host) = std::pair(claim, k);
    }
    const bool may_spin = small && label >= 0 && index < static_cast<int>(most_parts) && touched.contains(host);
    return may_spin && spins_on(workshop, part, parts[host]) ? -1 : host;
}

}  // namespace

void absorb_fittings(const Workshop& workshop, std::vector<Component>& parts) {
    std::vector<std::map<int, float>> areas = contact_areas(workshop, parts);
    for (int k = static_cast<int>(parts.size()); k-- > 1;) {
        const int host = host_of(workshop, parts, k, areas[k]);
        if (host < 0) continue;
        std::ranges::copy(parts[k].shells, std::back_inserter(parts[host].shells));
        parts[k].shells.clear();
        for (const auto& [other, area] : areas[k]) {
            areas[host][other] += area;
            areas[other][host] += area;
        }
    }
    std::erase_if(parts, [](const Component& part) { return part.shells.empty(); });
}

}  // namespace sinew::machine
