#include "surface/volume.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "kernels/backend.hpp"
#include "surface/voxel_bridges.hpp"
#include "tests/surface/blocks.hpp"

namespace sinew::test {
namespace {

struct Filled {
    explicit Filled(const Mesh& mesh, int resolution = 40) : surface(welded(mesh)) {
        Context context{.backend = backend.get()};
        volume = voxelize(context, surface, resolution);
    }

    [[nodiscard]] bool holds(Vec3 world) const {
        return volume.voxel_holding(surface.frame.to_body(world)) != no_voxel;
    }

    /// By a flood from the first voxel.
    [[nodiscard]] bool is_one_piece() const {
        std::vector<bool> reached(volume.cells.size());
        std::vector<std::uint32_t> queue{0};
        reached[0] = true;
        const auto steps = neighbour_steps(volume.grid);
        for (std::size_t k = 0; k < queue.size(); ++k) {
            for (const Step step : steps) {
                const std::uint32_t next = volume.voxel_of[volume.cells[queue[k]] + step.offset];
                if (next == no_voxel || reached[next]) continue;
                reached[next] = true;
                queue.push_back(next);
            }
        }
        return queue.size() == reached.size();
    }

    std::unique_ptr<Backend> backend = make_cpu_backend();
    Surface surface;
    Volume volume;
};

TEST(Volume, ABoxIsFilledToItsWalls) {
    const Filled box(block({}, {1, 4, 2}));
    const Volume& volume = box.volume;
    EXPECT_EQ(volume.cells.size(), 11 * 41 * 21);  // 40.37 cells to the unit, and a cell's centre in the middle.
    EXPECT_TRUE(is_near(volume.centre(volume.voxel_holding({})), {}));
    EXPECT_NEAR(volume.depth_at({}), 0.125F, volume.grid.spacing / 2);
    EXPECT_EQ(volume.depth_at({0.3F, 0, 0}), 0);
    EXPECT_TRUE(is_near(volume.centre(volume.nearest_voxel({5, 0, 0})), {5 * volume.grid.spacing, 0, 0}));
}

TEST(Volume, AHoleAndFlippedFacesLeaveTheInsideSolid) {
    Mesh mesh = block({}, {1, 1, 4});
    mesh.triangles.erase(mesh.triangles.begin());
    for (std::size_t k = 0; k < mesh.triangles.size(); k += 2) std::swap(mesh.triangles[k].a, mesh.triangles[k].b);
    const Filled open(mesh);
    for (const float z : {1.0F, 2.0F, 3.5F}) EXPECT_TRUE(open.holds({0.5F, 0.5F, z})) << z;
    EXPECT_FALSE(open.holds({1.2F, 0.5F, 2}));
}

TEST(Volume, AMirroredBodyHasMirroredVoxels) {
    const Filled figure(block_figure());
    const Volume& volume = figure.volume;
    EXPECT_FALSE(figure.holds({0, 0.3F, -0.2F}));  // Between the legs.
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        const Vec3 at = volume.centre(voxel);
        const std::uint32_t twin = volume.voxel_holding({-at.x, at.y, at.z});
        ASSERT_NE(twin, no_voxel);
        ASSERT_EQ(volume.squared_depths[twin], volume.squared_depths[voxel]);
    }
}

TEST(Volume, ASlenderBodyGetsAFinerGridThanAStoutOne) {
    const Filled rod(block({}, {1, 30, 1}), 0), cube(block({}, {1, 1, 1}), 0);
    EXPECT_LT(rod.volume.grid.spacing, cube.volume.grid.spacing / 2);
}

TEST(Bridges, CrossTheNarrowestGapsOnly) {
    const Grid grid{{}, 1, 16, 9, 3};
    const auto at = [&](int x, int y) { return cell_index(grid, {x, y, 1}); };
    EXPECT_TRUE(bridge_cells(grid, std::vector{at(1, 1), at(2, 2), at(1, 3)}).empty());
    const std::vector<std::uint32_t> rods = bridge_cells(grid, std::vector{at(1, 1), at(2, 1), at(6, 1), at(6, 4)});
    EXPECT_EQ(std::set(rods.begin(), rods.end()), (std::set{at(3, 1), at(4, 1), at(5, 1), at(6, 2), at(6, 3)}));
}

TEST(Bridges, JoinACloudIntoOnePiece) {
    std::minstd_rand generator(3);
    const auto share = [&] { return static_cast<float>(generator() % 1000) / 1000; };
    Mesh cloud;
    for (int k = 0; k < 600; ++k) {
        const Vec3 low{share(), share(), share()};
        add_block(cloud, low, low + Vec3{0.02F, 0.02F, 0.02F});
    }
    const Filled filled(cloud, 64);
    EXPECT_TRUE(filled.is_one_piece());
    EXPECT_LT(filled.volume.cells.size(), cell_count(filled.volume.grid) / 10);
}

}  // namespace
}  // namespace sinew::test
