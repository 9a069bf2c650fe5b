// Each kernel at the size that a character of 200,000 triangles and 64 joints gives it. A backend's time includes
// sending a call's arguments and fetching its result.
#include <map>
#include <numeric>

#include "bench/kernels/ceilings.hpp"
#include "bench/kernels/contest.hpp"
#include "tests/kernels/plain.hpp"

namespace sinew::bench {
namespace {

constexpr std::uint32_t joint_count = 64, node_count = 4500;

std::vector<std::uint32_t> solid_cells(const problems::Shape& shape, const Grid& grid) {
    const auto cpu = make_cpu_backend();
    return cpu->cells(*cpu->voxelize(*cpu->stage(shape.points, shape.triangles), grid, {}));
}

struct Inputs {
    problems::Shape shape = problems::figure(200'000);
    problems::Shape huge_triangles = problems::random_triangles(200, 1, 1);
    Grid grid{{0, 0, 0.4F}, 1.0F / 176, 176, 176, 36};
    std::vector<std::uint32_t> cells = solid_cells(shape, grid);
    std::vector<Seed> seeds = problems::random_seeds(cells.size(), joint_count, 1, 2);
    std::vector<std::uint32_t> probes = std::vector<std::uint32_t>(cells.size());
    LinearSystem heat = problems::heated_tube(30, node_count / 30, joint_count);
    LinearSystem rod = problems::bent_rod(1500, joint_count);
    std::vector<float> table = plain::solve(heat);
    std::vector<Blend> blends = problems::random_blends(shape.points.size(), node_count, 3);
    Weights weights = problems::banded_weights(shape.points, joint_count, 4);
    std::vector<Affine> poses = problems::random_poses(100 * joint_count, 4);

    Inputs() {
        std::iota(probes.begin(), probes.end(), 0);
        rod.bounds = Bounds{};
        rod.tolerance = 1e-7;
    }
};

const Inputs& inputs() {
    static const Inputs made;
    return made;
}

/// The inputs that a backend holds between calls.
struct Held {
    std::unique_ptr<Backend> backend;
    std::unique_ptr<StagedMesh> mesh, huge_triangles;
    std::unique_ptr<Solid> solid;
    std::unique_ptr<Solution> table;

    Held(BackendChoice choice, const Inputs& in)
        : backend(make_backend(choice)),
          mesh(backend->stage(in.shape.points, in.shape.triangles)),
          huge_triangles(backend->stage(in.huge_triangles.points, in.huge_triangles.triangles)),
          solid(backend->voxelize(*mesh, in.grid, {})),
          table(backend->adopt(in.table, joint_count)) {}
};

struct Kernel {
    const char* name;
    void (*plainly)(const Inputs&);
    void (*on_backend)(const Inputs&, const Held&);
};

using In = const Inputs&;
using On = const Held&;

constexpr Kernel kernels[] = {
    {"voxelize", [](In in) { plain::filled_cells(in.grid, plain::touched_cells(in.shape, in.grid, 0)); },
     [](In in, On on) { on.backend->cells(*on.backend->voxelize(*on.mesh, in.grid, {})); }},
    {"voxelize_huge_triangles",
     [](In in) { plain::filled_cells(in.grid, plain::touched_cells(in.huge_triangles, in.grid, 0)); },
     [](In in, On on) { on.backend->cells(*on.backend->voxelize(*on.huge_triangles, in.grid, {})); }},
    {"geodesics", [](In in) { plain::geodesics(in.grid, in.cells, in.seeds, joint_count); },
     [](In in, On on) { on.backend->geodesics(*on.solid, in.seeds, joint_count, in.probes); }},
    {"solve", [](In in) { plain::solve(in.heat); },
     [](In in, On on) { on.backend->values(*on.backend->solve(in.heat)); }},
    {"bounded_solve", [](In in) { plain::solve(in.rod); },
     [](In in, On on) { on.backend->values(*on.backend->solve(in.rod)); }},
    {"strongest", [](In in) { plain::strongest(in.table, joint_count, in.blends, 4); },
     [](In in, On on) { on.backend->strongest(*on.table, in.blends, 4); }},
    {"skin_100_poses", [](In in) { plain::skin(in.shape.points, in.weights, in.poses, joint_count); },
     [](In in, On on) { on.backend->skin(*on.mesh, in.weights, in.poses, joint_count); }},
    {"distortion_100_poses", [](In in) { plain::distortion(in.shape, in.weights, in.poses, joint_count); },
     [](In in, On on) { on.backend->try_poses(*on.mesh, in.weights, {joint_count, in.poses}); }},
};

/// What no implementation could avoid: each input read once, each result written once, and this much arithmetic.
struct LeastWork {
    double bytes = 0, operations = 0;
};

std::map<std::string, LeastWork> least_work(In in) {
    constexpr double blend = 102, measure = 40;  // Four matrices mixed and applied; a triangle's edges and normal.
    const auto size = [](const auto& items) { return static_cast<double>(items.size()); };
    const double points = size(in.shape.points), triangles = size(in.shape.triangles), voxels = size(in.cells);
    const double poses = size(in.poses) / joint_count, mesh = 12 * (points + triangles), weights = 24 * points;
    // A factor has at least the matrix's entries, and each is multiplied and added once for every joint.
    const auto of_solve = [&](const LinearSystem& system) {
        const double entries = size(system.matrix.values);
        return LeastWork{12 * entries + 4 * size(system.matrix.starts) * joint_count, 2 * entries * joint_count};
    };
    // A geodesic step is an add and a minimum of 16 bits, which together fill one float's lane.
    return {{"voxelize", {mesh + 4 * voxels}},
            {"geodesics", {voxels * (4 + 2 * joint_count), 26 * voxels * joint_count}},
            {"solve", of_solve(in.heat)},
            {"bounded_solve", of_solve(in.rod)},
            {"strongest", {4 * size(in.table) + sizeof(Blend) * points + weights}},
            {"skin_100_poses", {weights + 12 * points * (1 + poses), blend * points * poses}},
            {"distortion_100_poses", {mesh + weights, (blend * points + measure * triangles) * poses}}};
}

/// The shares of a core's two limits that a kernel reaches, counting only its least work.
void count_against_ceilings(const std::string& kernel, benchmark::State& state) {
    const std::map<std::string, LeastWork> known = least_work(inputs());
    if (!known.contains(kernel)) return;
    const auto [bytes, operations] = known.at(kernel);
    constexpr auto over_time = benchmark::Counter::kIsIterationInvariantRate;
    state.counters["memory%"] = {100 * bytes / ceilings().bytes_a_second, over_time};
    state.counters["arithmetic%"] = {100 * operations / ceilings().operations_a_second, over_time};
}

}  // namespace

void enter_kernels() {
    for (const Kernel& kernel : kernels) {
        enter(kernel.name, "plain", 1, [&](benchmark::State&) { return [&, &in = inputs()] { kernel.plainly(in); }; });
        const auto on = [&](BackendChoice choice) {
            return [&kernel, choice](benchmark::State&) {
                return
                    [&kernel, held = std::make_shared<Held>(choice, inputs())] { kernel.on_backend(inputs(), *held); };
            };
        };
        enter(kernel.name, "one_core", 1, [&kernel, start = on(BackendChoice::cpu)](benchmark::State& state) {
            count_against_ceilings(kernel.name, state);
            return start(state);
        });
        enter(kernel.name, "cpu", 0, on(BackendChoice::cpu));
        if (gpu_device >= 0) enter(kernel.name, "cuda", 0, on(BackendChoice::cuda));
    }
}

}  // namespace sinew::bench
