#include "print/segments.hpp"

#include "print/components.hpp"

#include "kernels/parallel.hpp"
#include "print/limb_couplings.hpp"

namespace sinew::print {
namespace {

/// Gives each solid cell that has no owner that of the nearest one that has.
void spread_owners(const DistanceGrid& body, std::vector<int>& owners) {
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

/// Decides which solid each cell of the body goes to: by the skin's weights, but by a plane at each coupling.
class CellOwnership {
public:
    CellOwnership(const PrintModel& model, Segments& segments)
        : model_(model), segments_(segments), solid_of_(model.rig.size()) {
        for (const int joint : model.rig.order) {
            const int carrier = model.rig.axes[joint].carrier;
            solid_of_[joint] = carrier < 0 ? 0 : solid_of_[carrier];
            if (std::ranges::count(segments.couplings, joint, &Coupling::joint) == 0) continue;
            segments.parents.push_back(solid_of_[joint]);
            solid_of_[joint] = static_cast<int>(segments.parents.size());
        }
    }

    /// -1 for air.
    [[nodiscard]] std::vector<int> owners(const DistanceGrid& body, std::span<const int> nearest) const {
        std::vector<int> owners(nearest.size(), -1);
        std::vector<float> solid_weights(segments_.couplings.size() + 1);
        for (std::uint32_t cell = 0; cell < owners.size(); ++cell) {
            if (nearest[cell] < 0 || body.values[cell] >= 0) continue;
            owners[cell] = owner_at(body.centre(cell), model_.mesh.triangles[nearest[cell]], solid_weights);
        }
        spread_owners(body, owners);
        for (int k = 0; k < std::ssize(segments_.couplings); ++k) {
            const Coupling& coupling = segments_.couplings[k];
            const int parent = segments_.parents[k];
            for_cells_in(body.grid, box_around(coupling.centre, coupling.reach),
                         [&](std::uint32_t cell, Cell coordinates) {
                             const Vec3 at = cell_centre(body.grid, coordinates) - coupling.centre;
                             if ((owners[cell] != k + 1 && owners[cell] != parent) || length(at) > coupling.reach)
                                 return;
                             owners[cell] = dot(at, coupling.normal) > 0 ? k + 1 : parent;
                         });
        }
        // A patch that lies apart from the rest of its solid goes to whatever it is attached to.
        std::vector<bool> seen(solid_weights.size());
        for (const Component& component : connected_components(body.grid, owners)) {
            if (seen[component.kind]) component.for_cells([&](std::uint32_t cell) { owners[cell] = -1; });
            seen[component.kind] = true;
        }
        spread_owners(body, owners);
        return owners;
    }

private:
    int owner_at(Vec3 point, const Triangle& t, std::vector<float>& solid_weights) const {
        const std::vector<Vec3>& points = model_.mesh.points;
        const Weights& weights = model_.rig.weights;
        const Vec3 barycentric = closest_barycentric(point, points[t.a], points[t.b], points[t.c]);
        std::ranges::fill(solid_weights, 0.0F);
        for (const auto& [corner, coordinate] :
             {std::pair(t.a, barycentric.x), {t.b, barycentric.y}, {t.c, barycentric.z}}) {
            const std::size_t slot = std::size_t{corner} * weights.influences;
            for (int k = 0; k < weights.influences; ++k) {
                solid_weights[solid_of_[weights.joints[slot + k]]] += coordinate * weights.values[slot + k];
            }
        }
        const int solid = static_cast<int>(std::ranges::max_element(solid_weights) - solid_weights.begin());
        if (solid == 0 || !segments_.couplings[solid - 1].at_trunk) return solid;
        // A limb's weights reach far up the flank, which it must not take along.
        const Coupling& coupling = segments_.couplings[solid - 1];
        return dot(point - coupling.centre, coupling.normal) > 0 ? solid : segments_.parents[solid - 1];
    }

    const PrintModel& model_;
    const Segments& segments_;
    std::vector<int> solid_of_;  ///< For each joint.
};

/// The body's distances where `solid` owns it, over `box`, less a margin wherever another's material is near.
DistanceGrid distances_of_solid(const DistanceGrid& body, std::span<const int> owners, int solid, const Box& box,
                                float play) {
    const Grid& whole = body.grid;
    DistanceGrid block{part_of(whole, box)};
    block.values.assign(cell_count(block.grid), 3 * whole.spacing);
    const Cell low = cell_holding(whole, cell_centre(block.grid, {}));
    const int margin = static_cast<int>(std::ceil(play / whole.spacing / 2 + 0.3F));
    std::vector<char> near_other(block.values.size());
    for_cells_in(block.grid, box, [&](std::uint32_t cell, Cell own) {
        const std::uint32_t index = cell_index(whole, {own.x + low.x, own.y + low.y, own.z + low.z});
        if (owners[index] == solid) block.values[cell] = body.values[index];
        if (owners[index] < 0) block.values[cell] = std::abs(body.values[index]);
        near_other[cell] = static_cast<char>(owners[index] >= 0 && owners[index] != solid);
    });
    for (const std::size_t step : {1, block.grid.nx, block.grid.nx * block.grid.ny}) {
        for (int round = 0; round < margin; ++round) {
            const std::vector<char> before = near_other;
            for (std::size_t cell = step; cell + step < before.size(); ++cell) {
                near_other[cell] = static_cast<char>(before[cell - step] | before[cell] | before[cell + step]);
            }
        }
    }
    for (std::size_t cell = 0; cell < near_other.size(); ++cell) {
        if (near_other[cell] != 0) block.values[cell] = 3 * whole.spacing;
    }
    return block;
}

/// The joint whose cut goes deepest into the box. A secondary joint is chosen before a primary one.
int severing_joint(const Rig& rig, std::span<const Coupling> couplings, const Box& loose) {
    const auto cost = [&](const Coupling& coupling) {
        const float away = distance(coupling.centre, loose.closest_point(coupling.centre)) / coupling.reach;
        return away + (away < 1.1F && !is_primary(rig, coupling.joint) ? 0.0F : 1.1F);
    };
    return std::ranges::min(couplings, {}, cost).joint;
}

}  // namespace

Segments cut_limbs(const PrintModel& model, const DistanceGrid& body, std::span<const int> nearest,
                   std::vector<Coupling> planned) {
    Segments segments{.couplings = std::move(planned)};
    const std::vector<Coupling>& couplings = segments.couplings;
    if (couplings.empty()) return segments;
    const std::vector<int> owners = CellOwnership(model, segments).owners(body, nearest);
    const float cell_size = body.grid.spacing, border = 3 * cell_size + couplings[0].play;
    std::vector<Box> boxes(couplings.size() + 1);
    for (std::uint32_t cell = 0; cell < owners.size(); ++cell) {
        if (owners[cell] >= 0) boxes[owners[cell]].add(box_around(body.centre(cell), border));
    }
    for (std::size_t k = 0; k < couplings.size(); ++k) {
        const Box fitting = box_around(couplings[k].centre, couplings[k].stem_length() + couplings[k].neck + border);
        boxes[k + 1].add(fitting);
        boxes[segments.parents[k]].add(fitting);
    }
    segments.meshes.resize(boxes.size());
    std::vector<SolidRepair> repairs(boxes.size());
    parallel_each(boxes.size(), 1, [&](std::size_t solid) {
        DistanceGrid block = distances_of_solid(body, owners, static_cast<int>(solid), boxes[solid], couplings[0].play);
        fit_couplings(block, static_cast<int>(solid), couplings, segments.parents);
        repairs[solid] = make_single_solid(block, 0);
        segments.meshes[solid] = extract_surface(block);
    });
    const auto filled = static_cast<float>(std::ranges::count_if(owners, [](int owner) { return owner >= 0; }));
    const float negligible = 0.004F * filled * cell_size * cell_size * cell_size;
    for (const SolidRepair& repair : repairs) {
        segments.lost += repair.lost;
        if (repair.lost > negligible) segments.severing.push_back(severing_joint(model.rig, couplings, repair.largest));
    }
    return segments;
}

}  // namespace sinew::print
