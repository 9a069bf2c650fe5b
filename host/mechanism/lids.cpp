// Parts that open upward: lids and hatches.
#include "mechanism/seat.hpp"

namespace sinew::machine {
namespace {

constexpr std::size_t levels = 32;
using Profile = std::array<float, levels>;

/// How far the triangles reach along `outward` at each level of `height`, in the upright plane at `place` across it.
Profile profile_of(std::span<const Vec3> corners, Vec3 outward, float place, Interval height) {
    const Vec3 along = cross(upward, outward);
    Profile reach;
    reach.fill(-1);
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        std::array<Vec3, 3> ends;
        std::size_t count = 0;
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec3 a = corners[first + side], b = corners[first + (side + 1) % 3];
            const float from = dot(a, along) - place, to = dot(b, along) - place;
            if ((from < 0) != (to < 0)) ends[count++] = lerp(a, b, from / (from - to));
        }
        for (std::size_t k = 0; k < levels && count == 2; ++k) {
            const float y = height.low + height.size() * (static_cast<float>(k) + 0.5F) / levels;
            if ((ends[0].y < y) == (ends[1].y < y)) continue;
            reach[k] =
                std::max(reach[k], dot(lerp(ends[0], ends[1], (y - ends[0].y) / (ends[1].y - ends[0].y)), outward));
        }
    }
    return reach;
}

/// How far the middle of a side stands out of the wall beside it, as a lock does: the mean over its height.
float boss_height(std::span<const Vec3> corners, Vec3 outward) {
    const Interval side = extent(corners, cross(upward, outward)), height = extent(corners, upward);
    const auto at = [&](float off) { return profile_of(corners, outward, side.middle() + off * side.size(), height); };
    // A keyhole may be at the very middle, and bands anywhere beside it.
    const Profile left = at(-0.03F), right = at(0.03F);
    Profile wall = left;
    for (const float off : {-0.28F, -0.17F, 0.17F, 0.28F}) {
        const Profile flank = at(off);
        for (std::size_t k = 0; k < levels; ++k) wall[k] = flank[k] > -1 ? std::min(wall[k], flank[k]) : wall[k];
    }
    Profile proud;
    for (std::size_t k = 0; k < levels; ++k) proud[k] = std::max(std::min(left[k], right[k]) - wall[k], 0.0F);
    // What stands out at most levels is the wall's own curve.
    std::ranges::sort(proud);
    float sum = 0;
    for (const float reach : proud) sum += std::clamp(reach - proud[levels / 2], 0.0F, 0.05F);
    return sum / levels;
}

/// The side of the lock, or else the long side that faces forward. What is on opposite sides alike is no lock.
Vec3 lid_front(const Seat& seat, bool round) {
    constexpr float least_boss = 0.002F;  // A lock 2% proud, over a tenth of the height.
    const Vec3 size = seat.lump.box.size();
    std::vector<Vec3> corners = seat.lump.corners;
    // What stands out of a round lid is its hinge.
    const float sense = round ? -1 : 1;
    if (!round) corners.insert(corners.end(), seat.parent.corners.begin(), seat.parent.corners.end());
    Vec3 front = size.z > 1.2F * size.x ? along_x : along_z;
    float best = least_boss;
    for (const Vec3 way : {along_z, along_x}) {
        // A long box does not hinge at its end.
        const float slender = dot(size, way) / std::min(size.x, size.z);
        const float lock = sense * (boss_height(corners, way) - boss_height(corners, -way)) / slender;
        if (slender < 1.6F && std::abs(lock) > best)
            std::tie(best, front) = std::pair(std::abs(lock), lock > 0 ? way : -way);
    }
    return front;
}

/// What a lid would cover: its parent, or the shell of it that it lies on if that fits better. The parent may have
/// shelves, legs or a post besides.
Box covered_box(const Seat& seat) {
    const auto misfit = [&](const Box& box) {
        const Vec3 low = box.low - seat.lump.box.low, high = box.high - seat.lump.box.high;
        return std::abs(low.x) + std::abs(low.z) + std::abs(high.x) + std::abs(high.z);
    };
    Box best = seat.parent.box;
    if (!seat.set_apart() || seat.load.size() > seat.lump.corners.size() ||
        misfit(best) < 0.3F * seat.lump.box.longest_side())
        return best;
    for (const int shell : shells_touching(seat.workshop, seat.assembly.parts[seat.part.parent], seat.part)) {
        const Box& box = seat.workshop.shells[shell].box;
        if (box.size().y > 0.5F * seat.lump.box.size().y && misfit(box) < misfit(best)) best = box;
    }
    return best;
}

}  // namespace

std::optional<Guess> as_lid(const Seat& seat) {
    const Box &own = seat.lump.box, under = covered_box(seat);
    const Vec3 size = own.size(), room = under.size(), shift = own.centre() - under.centre();
    const auto covers = [](float mine, float other, float off) {
        return mine > 0.75F * other && mine < 1.35F * other && std::abs(off) < 0.15F * other;
    };
    const bool on_top = seat.lump.centre.y > under.high.y - 0.15F * room.y && own.low.y < under.high.y + 0.03F;
    // A lid lies on a rim or hangs on an edge. What is held only at its middle swivels.
    const bool swivels = seat.contact.size() > 8 && seat.grip.widths[0] < 0.6F * seat.lump.widths[0] &&
                         distance_from_line(seat.grip.centre, under.centre(), upward) < 0.2F * std::min(size.x, size.z);
    // What is round is a turret or a roof, unless it is flat and carries nothing.
    const bool round = disc_of(seat.lump.corners, upward).roundness > 0.84F;
    const bool cap = seat.set_apart() && size.y < 0.35F * size.x && seat.load.size() == seat.lump.corners.size();
    if (!seat.told && (!on_top || swivels || !covers(size.x, room.x, shift.x) || !covers(size.z, room.z, shift.z) ||
                       size.y > 1.2F * std::min(size.x, size.z) || seat.assembly.rolls || (round && !cap))) {
        return {};
    }
    const Vec3 front = lid_front(seat, round);
    const float back =
        std::max(extent(seat.lump.corners, front).low, extent(std::array{under.low, under.high}, front).low);
    float rim = Box::far;
    for (const Vec3 corner : seat.lump.corners) {
        if (dot(corner, front) < back + 0.25F * std::abs(dot(size, front))) rim = std::min(rim, corner.y);
    }
    const Vec3 pivot{own.centre().x, on_top ? (rim + under.high.y) / 2 : rim, own.centre().z};
    return Guess{moved_to(pivot, front, back), {"hinge", cross(front, upward), 0, 110}, true};
}

std::optional<Guess> as_hatch(const Seat& seat) {
    const Lump& lump = seat.lump;
    const Box &own = lump.box, around = grown(seat.parent.box, 0.15F * own.longest_side());
    const Vec3 normal = squared_up(lump.axes[2]), x = normalized(cross(normal, along_z)), z = cross(x, normal);
    const Interval slab = bulk(lump.spots, normal, 0.2F);
    const float narrow = std::min(own.size().x, own.size().z);
    if (normal.y < 0.8F || slab.size() > 0.2F * narrow || narrow < 0.4F * own.longest_side() || seat.assembly.rolls ||
        own.low.x < around.low.x || own.high.x > around.high.x || own.low.z < around.low.z ||
        own.high.z > around.high.z) {
        return {};
    }
    // It may lie below the parent's top, as a desk's does, if the file keeps it apart and it is not a shelf.
    const bool topmost = own.high.y > seat.parent.box.high.y - 0.05F;
    const bool lies = seat.set_apart() && seat.contact.size() > 8 && seat.grip.widths[1] > 0.5F * lump.widths[1] &&
                      dot(lump.centre - seat.grip.centre, normal) > 0.2F * slab.size();
    if (!topmost && !lies) return {};
    const auto [right, ahead] = handle_place(lump, normal, x, z);
    Vec3 front = std::abs(right) > std::abs(ahead) ? x * std::copysign(1.0F, right) : z * std::copysign(1.0F, ahead);
    if (std::max(std::abs(right), std::abs(ahead)) < 0.4F) {
        // With no handle, one that slopes hangs from its high edge. A roof does too, but is steeper.
        if (!lies || normal.y < 0.9F || normal == upward) return {};
        front = normalized(normal * normal.y - upward);
    }
    const Vec3 pivot = moved_to(moved_to(own.centre(), normal, slab.high), front, extent(lump.corners, front).low);
    return Guess{pivot, {"hinge", normalized(cross(front, normal)), 0, 110}};
}

}  // namespace sinew::machine
