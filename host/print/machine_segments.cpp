#include "core/rotation.hpp"
#include "kernels/parallel.hpp"
#include "print/components.hpp"
#include "print/segments.hpp"

namespace sinew::print {
namespace {

/// A part's distances, carried out from its surface through all of its grid.
class DistanceField {
public:
    explicit DistanceField(DistanceGrid source) : block(std::move(source)) {
        const Grid& grid = block.grid;
        std::vector<float>& values = block.values;
        for (float& value : values) value = value < 1.49F * grid.spacing ? value : beyond_all;
        // A chamfer transform (Borgefors, 1984): one pass forward and one back, over half of the neighbours each.
        for (const int direction : {1, -1}) {
            for (int row = 0; row < (grid.ny - 2) * (grid.nz - 2); ++row) {
                const int index = direction > 0 ? row : (grid.ny - 2) * (grid.nz - 2) - 1 - row;
                relax_row(&values[cell_index(grid, {0, 1 + index % (grid.ny - 2), 1 + index / (grid.ny - 2)})],
                          direction);
            }
        }
        inner_ = {cell_centre(grid, {1, 1, 1}), cell_centre(grid, {grid.nx - 3, grid.ny - 3, grid.nz - 3})};
    }

    /// Beyond the grid, it is too little rather than too much.
    [[nodiscard]] float at(Vec3 point) const {
        const Grid& grid = block.grid;
        const Vec3 held = inner_.closest_point(point);
        const Vec3 position = (held - grid.origin) / grid.spacing - Vec3{0.5F, 0.5F, 0.5F};
        const Cell low{static_cast<int>(position.x + 1e-3F), static_cast<int>(position.y + 1e-3F),
                       static_cast<int>(position.z + 1e-3F)};
        const Vec3 part =
            position - Vec3{static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(low.z)};
        const auto mix = [](float a, float b, float t) { return a + (b - a) * t; };
        const auto layer = [&](const float* v) {
            return mix(mix(v[0], v[1], part.x), mix(v[grid.nx], v[grid.nx + 1], part.x), part.y);
        };
        const float* first = &block.values[cell_index(grid, low)];
        const float value = mix(layer(first), layer(first + std::ptrdiff_t{grid.nx} * grid.ny), part.z);
        const float outside = squared_length(point - held);
        return outside > 0 ? std::sqrt(value * value + outside) : value;
    }

    DistanceGrid block;

private:
    void relax_row(float* row, int direction) const {
        const Grid& grid = block.grid;
        for (const auto& [dy, dz] : {std::pair(-1, -1), {0, -1}, {1, -1}, {-1, 0}}) {
            const float* beside = row + std::ptrdiff_t{direction} * grid.nx * (dy + grid.ny * dz);
            const auto squared = static_cast<float>(dy * dy + dz * dz);
            const float straight = std::sqrt(squared) * grid.spacing, slant = std::sqrt(squared + 1) * grid.spacing;
            for (int x = 1; x < grid.nx - 1; ++x) {
                const float candidate = std::min(beside[x] + straight, std::min(beside[x - 1], beside[x + 1]) + slant);
                row[x] = row[x] < grid.spacing ? row[x] : std::min(row[x], candidate);
            }
        }
        for (int k = 1, x = direction > 0 ? 1 : grid.nx - 2; k < grid.nx - 1; ++k, x += direction) {
            if (row[x] >= grid.spacing) row[x] = std::min(row[x], row[x - direction] + grid.spacing);
        }
    }

    static constexpr float beyond_all = 1e6F;
    Box inner_;
};

/// Cuts from `block` all that comes within the play of `moving` as it turns from `least` to `most`.
void subtract_swept_volume(DistanceGrid& block, const DistanceField& moving, const Coupling& coupling, float least,
                           float most) {
    const float cell_size = block.grid.spacing, near = coupling.play + cell_size;
    parallel_each(block.values.size(), 1 << 14, [&](std::size_t cell) {
        float& value = block.values[cell];
        if (value > cell_size) return;
        const Vec3 point = block.centre(static_cast<std::uint32_t>(cell));
        const Vec3 foot = coupling.centre + coupling.axis * dot(point - coupling.centre, coupling.axis);
        const Vec3 out = point - foot, side = cross(coupling.axis, out);
        const float arm = std::max(length(out), cell_size);
        // Seen from the moving part, the cell goes the other way. It strides as far as it is sure to meet nothing.
        for (float angle = least; value < 2 * cell_size;) {
            const float gap = moving.at(foot + out * std::cos(angle) - side * std::sin(angle));
            if (gap < near + cell_size) value = std::max(value, coupling.play - gap);
            if (angle >= most || value > cell_size) break;
            angle = std::min(angle + std::max(0.85F * gap - near, 0.7F * cell_size) / arm, most);
        }
    });
}

class MachineCutter {
public:
    MachineCutter(const PrintModel& model, const PrintOptions& options)
        : model_(model),
          machine_(*model.machine),
          cell_(model.grid.spacing),
          wall_(std::max(static_cast<float>(options.wall), 1.5F * cell_)),
          play_(static_cast<float>(options.clearance) + 0.35F * cell_),
          max_pin_radius_(0.016F * static_cast<float>(options.size)) {}

    /// Gives each joint that turns a solid, and a spool that has yet to be placed on its axis.
    void assign_solids(const std::vector<bool>& fused) {
        std::vector<std::size_t> solid_of(machine_.motions.size());
        for (const int joint : model_.rig.order) {
            const int parent = machine_.skeleton.joints[joint].parent;
            if (parent < 0) continue;
            solid_of[joint] = solid_of[parent];
            const std::optional<Coupling> spool = fused[joint] ? std::nullopt : spool_for(joint);
            if (!spool) continue;
            segments_.couplings.push_back(*spool);
            segments_.parents.push_back(static_cast<int>(solid_of[parent]));
            solid_of[joint] = segments_.couplings.size();
        }
        parts_.assign(segments_.couplings.size() + 1, {model_.mesh.points});
        for (const Triangle& t : model_.mesh.triangles) parts_[solid_of[machine_.joint_of[t.a]]].triangles.push_back(t);
    }

    Segments assemble(Backend& backend) {
        std::vector<Coupling>& couplings = segments_.couplings;
        if (couplings.empty() || parts_[0].triangles.empty()) return {};
        fill_parts(backend);
        for (std::size_t k = 0; k < couplings.size(); ++k)
            fit_bearing(couplings[k], fields_[k + 1], fields_[segments_.parents[k]]);
        for (int solid = 0; solid < std::ssize(fields_); ++solid) {
            DistanceGrid block = fields_[solid].block;
            for (int k = solid; k < std::ssize(couplings); ++k) {
                const bool holds = segments_.parents[k] == solid;
                subtract_swept_volume(block, fields_[k + 1], couplings[k], holds ? couplings[k].least : 0,
                                      holds ? couplings[k].most : 0);
            }
            fit_couplings(block, solid, couplings, segments_.parents);
            segments_.lost += make_single_solid(block, strut_radius(1.5F * wall_, block.grid)).lost;
            segments_.meshes.push_back(extract_surface(block));
        }
        return std::move(segments_);
    }

private:
    [[nodiscard]] std::optional<Coupling> spool_for(int joint) const {
        const Articulation& motion = machine_.motions[joint];
        const bool wheel = motion.type == "wheel";
        if (!wheel && motion.type != "hinge") return {};
        Coupling spool{.joint = joint,
                       .fitting = Fitting::spool,
                       .centre = machine_.skeleton.joints[joint].position,
                       .along = perpendicular(motion.axis),
                       .axis = motion.axis,
                       .play = play_,
                       .least = wheel ? -pi : radians(motion.least),
                       .most = wheel ? pi : radians(motion.most)};
        spool.normal = spool.along;
        float arm = 0;
        for (std::size_t point = 0; point < machine_.joint_of.size(); ++point) {
            if (machine_.joint_of[point] != joint) continue;
            arm = std::max(arm, length(cross(model_.mesh.points[point] - spool.centre, spool.axis)));
        }
        spool.neck = std::max(std::min(0.2F * arm, max_pin_radius_), 1.2F * wall_);
        spool.radius = spool.core = spool.neck + play_ + std::max(1.4F * wall_, 0.7F * spool.neck);
        return arm > spool.core + play_ + wall_ ? std::optional(spool) : std::nullopt;
    }

    /// Each on its own, so that parts that touch are not joined.
    void fill_parts(Backend& backend) {
        std::vector<Box> boxes(parts_.size());
        for (std::size_t solid = 0; solid < parts_.size(); ++solid) {
            for (const Triangle& t : parts_[solid].triangles) {
                for (const std::uint32_t point : {t.a, t.b, t.c}) boxes[solid].add(model_.mesh.points[point]);
            }
            if (solid > 0) boxes[solid].add(segments_.couplings[solid - 1].centre);
        }
        for (std::size_t solid = 0; solid < parts_.size(); ++solid) {
            Box box = boxes[solid];
            for (std::size_t k = solid; k + 1 < parts_.size(); ++k) {
                if (std::cmp_equal(segments_.parents[k], solid)) box.add(boxes[k + 1]);
            }
            const float border = std::max(max_pin_radius_, 1.2F * wall_) * 2.2F + 2 * play_ + 4 * cell_;
            box = box.expanded(border);
            const SolidMesh& part = parts_[solid];
            std::vector<int> nearest;
            DistanceGrid block =
                signed_distances(backend, part, {part.points, part.triangles}, part_of(model_.grid, box), nearest);
            segments_.lost += make_single_solid(block, strut_radius(wall_, block.grid)).lost;
            fields_.emplace_back(std::move(block));
        }
    }

    /// Centres the spool on the stretch of its axis that the part lies along, and ties its pin to the parent.
    void fit_bearing(Coupling& spool, const DistanceField& own, const DistanceField& parent) const {
        const auto on_axis = [&](int step) { return spool.centre + spool.axis * (static_cast<float>(step) * cell_); };
        int start = 0;
        const auto cost = [&](int step) {
            return std::max(own.at(on_axis(step)), spool.neck) + 0.2F * cell_ * static_cast<float>(std::abs(step));
        };
        for (int step = -max_grid_side; step <= max_grid_side; ++step) start = cost(step) < cost(start) ? step : start;
        const float near = std::max(own.at(on_axis(start)), spool.neck) + cell_;
        int low = start, high = start;
        while (own.at(on_axis(low - 1)) < near) --low;
        while (own.at(on_axis(high + 1)) < near) ++high;
        const float half = std::max(static_cast<float>(high - low) * cell_ / 2 - spool.neck - cell_, 0.0F);
        spool.centre = lerp(on_axis(low), on_axis(high), 0.5F);
        // A wheel or a turret is all round its axis, and a lid or an arm is beside it.
        int around = 0;
        for (int k = 0; k < 12; ++k) {
            const Vec3 direction = rotate(rotation_about(spool.axis, pi * static_cast<float>(k) / 6), spool.along);
            around += own.at(spool.centre + direction * (spool.core + play_)) < cell_ ? 1 : 0;
        }
        const bool threaded = around == 12 || spool.most - spool.least > 1.9F * pi;
        spool.cheek = threaded ? std::max(1.5F * wall_, 0.8F * spool.neck)
                               : std::clamp(0.25F * half, 1.5F * wall_, 2 * spool.core);
        spool.width = std::clamp(half - spool.cheek - play_, 1.2F * wall_, (threaded ? 1.5F : 4) * spool.core);
        if (!threaded) return;
        // The pin goes on to where the parent is nearest, beyond the part.
        float best = Box::far;
        for (int step = -max_grid_side; step <= max_grid_side; ++step) {
            const float on = static_cast<float>(step) * cell_;
            const float shaft_cost = std::max(parent.at(on_axis(step)), -cell_ / 2) + 0.1F * std::abs(on);
            if (shaft_cost >= best || own.at(on_axis(step)) < play_ + 2 * spool.neck) continue;
            best = shaft_cost;
            spool.shaft = on;
        }
    }

    const PrintModel& model_;
    const Machine& machine_;
    float cell_, wall_, play_, max_pin_radius_;
    Segments segments_;
    std::vector<SolidMesh> parts_;
    std::vector<DistanceField> fields_;
};

}  // namespace

Segments cut_machine(Backend& backend, const PrintModel& model, const PrintOptions& options,
                     const std::vector<bool>& fused) {
    MachineCutter cutter(model, options);
    cutter.assign_solids(fused);
    return cutter.assemble(backend);
}

}  // namespace sinew::print
