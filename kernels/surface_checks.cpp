#include "kernels/surface_checks.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/argument_checks.hpp"
#include "kernels/keys.hpp"

namespace sinew {

void check_body(std::span<const ShellMeasure> shells, const BodyQuery& query) {
    bool any_area = false;
    for (std::size_t shell = 0; shell < shells.size() && shells.size() == query.strays.size(); ++shell) {
        any_area |= query.strays[shell] == 0 && shells[shell].area > 0;
    }
    require_argument(any_area, "a body to be placed is not a newly welded mesh with some area");
    const Vec3 size = query.box.high - query.box.low;
    require_argument(
        size.x >= 0 && size.y >= 0 && size.z >= 0 && std::isnormal(query.box.longest_side()) && query.area > 0,
        "a body has no finite size");
}

std::uint32_t check_surface(const SurfaceView& surface) {
    check_mesh(surface.points.size(), surface.triangles);
    require_argument(
        surface.body_triangles <= surface.triangles.size() && surface.shell_of.size() == surface.points.size(),
        "the arrays of a surface do not fit together");
    std::uint32_t shells = 0;
    for (const std::uint32_t shell : surface.shell_of) {
        require_argument(shell <= shells, "a surface's shells are not numbered in the order of their points");
        shells = std::max(shells, shell + 1);
    }
    const auto is_sound = [shell_of = surface.shell_of](Triangle t) {
        return has_three_corners(t) && shell_of[t.a] == shell_of[t.b] && shell_of[t.a] == shell_of[t.c];
    };
    require_argument(std::ranges::all_of(surface.triangles, is_sound),
                     "a triangle is collapsed, or lies in two shells");
    return shells;
}

void check_inference(const PointNetwork& network, std::size_t samples) {
    require_argument(samples > 0, "a surface has no samples for the network");
    constexpr std::size_t patch = PointNetwork::patch_width, width = PointNetwork::width, most_outputs = 4096;
    const std::size_t count = network.layers.size();
    const auto fits = [&](std::size_t index, std::size_t inputs, std::size_t outputs) {
        const DenseLayer& layer = network.layers[index];
        return layer.inputs == inputs && layer.outputs == outputs && outputs % PointNetwork::column_tile == 0 &&
               outputs <= most_outputs && layer.offset <= network.values.size() &&
               (inputs + 1) * outputs <= network.values.size() - layer.offset;
    };
    bool sound = count >= 6 && count % 4 == 2 && fits(0, PointNetwork::point_features, patch) && fits(1, 3, patch) &&
                 fits(2, 2 * patch, width) && fits(count - 3, width, network.own_outputs()) &&
                 fits(count - 2, width, width) && fits(count - 1, width, network.layers.back().outputs);
    for (std::size_t first = 3; sound && first + 3 < count; first += 4) {
        sound = fits(first, width, 3 * width) && fits(first + 1, width, width) && fits(first + 2, width, 2 * width) &&
                fits(first + 3, 2 * width, width);
    }
    require_argument(sound, "a network's layers do not fit together");
}

void check_root(std::size_t voxels, std::uint32_t root) {
    require_argument(root < voxels, "the root of some paths lies beyond the solid");
}

void check_coarsening(std::uint32_t shells, const CoarseningQuery& query) {
    const std::span<const std::uint32_t> leaders = query.shell_leaders;
    require_argument(shells > 0 && query.shell_sizes.size() == shells && (leaders.empty() || leaders.size() == shells),
                     "a mesh to be coarsened is not a surface with these shells");
    const auto is_led = [&](std::uint32_t leader) {
        return leader == no_index || (leader < shells && leaders[leader] == leader);
    };
    require_argument(std::ranges::all_of(leaders, is_led), "a shell follows one that does not lead itself");
    require_argument(query.radius_ratio >= 0 && std::isfinite(query.radius_ratio), "clusters have no finite radius");
}

void check_carrying(std::uint32_t rows, std::uint32_t columns, std::uint32_t nodes, int influences,
                    const JointTable& joints) {
    check_blends(rows, columns, {}, influences);
    require_argument(rows == nodes && joints.of_column.size() == columns, "a table of weights does not fit its graph");
    require_argument(joints.mirrors.empty() || std::ranges::max(joints.of_column) < joints.mirrors.size(),
                     "a joint is missing from the list of mirrors");
}

}  // namespace sinew
