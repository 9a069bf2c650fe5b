#include "segments.hpp"

#include "parallel.hpp"

namespace sinew::print {
namespace {

Box box_about(Vec3 centre, float radius) {
    return {centre - Vec3{radius, radius, radius}, centre + Vec3{radius, radius, radius}};
}

/// Gives each solid cell that has no owner that of the nearest one that has.
void spread_owners(const Block& body, std::vector<int>& owners) {
    const std::array<int, 14> links = linked_cells(body.grid);
    std::vector<std::uint32_t> reached;
    for (std::uint32_t cell = 0; cell < owners.size(); ++cell) {
        if (owners[cell] >= 0) reached.push_back(cell);
    }
    for (std::size_t k = 0; k < reached.size(); ++k) {
        for (const int link : links) {
            const std::uint32_t next = reached[k] + link;
            if (owners[next] >= 0 || body.values[next] >= 0) continue;
            owners[next] = owners[reached[k]];
            reached.push_back(next);
        }
    }
}

/// The solid that each cell of the body goes to, or -1: by the skin's weights, but by a plane at each coupling.
std::vector<int> cell_owners(const Block& body, std::span<const int> joints, std::span<const int> solid_of,
                             std::span<const Coupling> couplings, std::span<const int> parents) {
    std::vector<int> owners(joints.size(), -1);
    for (std::size_t cell = 0; cell < owners.size(); ++cell) {
        if (joints[cell] >= 0 && body.values[cell] < 0) owners[cell] = solid_of[joints[cell]];
    }
    spread_owners(body, owners);
    for (int k = 0; k < std::ssize(couplings); ++k) {
        const Coupling& coupling = couplings[k];
        for (const std::uint32_t cell : cells_in(body.grid, box_about(coupling.centre, coupling.reach))) {
            const Vec3 at = body.centre(cell) - coupling.centre;
            if (length(at) > coupling.reach || (owners[cell] != k + 1 && owners[cell] != parents[k])) continue;
            owners[cell] = dot(at, coupling.along) > 0 ? k + 1 : parents[k];
        }
    }
    // A patch that lies apart from the rest of its solid goes to whatever it is attached to.
    std::vector<bool> seen(couplings.size() + 1);
    for (const std::vector<std::uint32_t>& island : islands_of(body.grid, owners)) {
        const int owner = owners[island[0]];
        for (const std::uint32_t cell : island) owners[cell] = seen[owner] ? -1 : owner;
        seen[owner] = true;
    }
    spread_owners(body, owners);
    return owners;
}

/// The body's distances where `solid` owns it, over `box`, less a margin wherever another's flesh is near.
Block flesh_of(const Block& body, std::span<const int> owners, int solid, const Box& box, float play) {
    const Grid& whole = body.grid;
    const Cell low = cell_holding(whole, highest(box.low, cell_centre(whole, {})));
    const Cell high =
        cell_holding(whole, lowest(box.high, cell_centre(whole, {whole.nx - 1, whole.ny - 1, whole.nz - 1})));
    const Vec3 corner = cell_centre(whole, low) - Vec3{0.5F, 0.5F, 0.5F} * whole.spacing;
    Block block{{corner, whole.spacing, high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
    block.values.assign(cell_count(block.grid), whole.spacing);
    const int margin = static_cast<int>(std::ceil(play / whole.spacing / 2 + 0.3F));
    const auto crowded = [&](Cell at) {
        for (int z = at.z - margin; z <= at.z + margin; ++z) {
            for (int y = at.y - margin; y <= at.y + margin; ++y) {
                for (int x = at.x - margin; x <= at.x + margin; ++x) {
                    const int owner = contains(whole, {x, y, z}) ? owners[cell_index(whole, {x, y, z})] : -1;
                    if (owner >= 0 && owner != solid) return true;
                }
            }
        }
        return false;
    };
    for (const std::uint32_t cell : cells_in(block.grid, box)) {
        const Cell own = cell_at(block.grid, cell), at{own.x + low.x, own.y + low.y, own.z + low.z};
        const std::uint32_t index = cell_index(whole, at);
        if (owners[index] < 0 && body.values[index] < 1.5F * whole.spacing) {
            block.values[cell] = crowded(at) ? 3 * whole.spacing : std::abs(body.values[index]);
        }
        if (owners[index] == solid) {
            block.values[cell] = crowded(at) ? 3 * whole.spacing : body.values[index];
        }
    }
    return block;
}

}  // namespace

Segments cut_segments(const Block& body, std::span<const int> joints, const Puppet& puppet,
                      std::span<const Coupling> couplings) {
    Segments segments{.hulls = std::vector<Hull>(couplings.size() + 1)};
    std::vector<int> solid_of(puppet.size());
    for (const int joint : puppet.order) {
        const int carrier = puppet.levers[joint].carrier;
        solid_of[joint] = carrier < 0 ? 0 : solid_of[carrier];
        if (std::ranges::count(couplings, joint, &Coupling::joint) == 0) continue;
        segments.parents.push_back(solid_of[joint]);
        solid_of[joint] = static_cast<int>(segments.parents.size());
    }
    const std::vector<int> owners = cell_owners(body, joints, solid_of, couplings, segments.parents);
    const float border = 3 * body.grid.spacing;
    std::vector<Box> boxes(segments.hulls.size());
    for (std::uint32_t cell = 0; cell < owners.size(); ++cell) {
        if (owners[cell] >= 0) boxes[owners[cell]].add(box_about(body.centre(cell), border));
    }
    const auto zone = [&](const Coupling& coupling) {
        return box_about(coupling.centre, std::max(coupling.reach, 2.2F * coupling.radius) + border);
    };
    for (std::size_t k = 0; k < couplings.size(); ++k) {
        boxes[k + 1].add(zone(couplings[k]));
        boxes[segments.parents[k]].add(zone(couplings[k]));
    }
    parallel_each(boxes.size(), 1, [&](std::size_t index) {
        const int solid = static_cast<int>(index);
        Block block = flesh_of(body, owners, solid, boxes[solid], couplings[0].play);
        // All the flesh is cut back first, so that no coupling cuts another's parts.
        for (const bool adding : {false, true}) {
            for (int k = 0; k < std::ssize(couplings); ++k) {
                const Coupling& coupling = couplings[k];
                const bool holds = segments.parents[k] == solid, own = k + 1 == solid;
                for (const std::uint32_t cell : cells_in(block.grid, zone(coupling))) {
                    const Vec3 at = block.centre(cell);
                    float& value = block.values[cell];
                    if (!adding && (holds || own)) value = std::max(value, -coupling.relief(at, holds));
                    if (!adding && !holds) value = std::max(value, coupling.play - coupling.housing(at));
                    if (adding && own) value = std::min(value, coupling.insert(at));
                    if (adding && holds) value = std::max(std::min(value, coupling.housing(at)), -coupling.cavity(at));
                }
            }
        }
        make_whole(block, 0);
        segments.hulls[solid] = hull_of(block);
    });
    return segments;
}

}  // namespace sinew::print
