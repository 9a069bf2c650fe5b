#include "surface/part_selection.hpp"

#include <set>

#include "tests/skinning/scene.hpp"

namespace sinew::test {

/// A big ball at x = 10 and a small one at x = 20.
class PartSelection : public testing::Test {
protected:
    PartSelection() {
        big = add("Body", "Skin", {10, 0, 0}, 3);
        small = add("rig:Helmet", "Steel", {20, 0, 0}, 1);
        scene.surface = weld(context, scene.mesh);
    }
    std::set<std::uint32_t> add(const char* node, const char* material, Vec3 centre, float radius) {
        const auto first = static_cast<std::uint32_t>(scene.mesh.triangles.size());
        const Points points = scene.ball(centre, radius);
        scene.mesh.pieces.push_back({0, 0, node, "", material, points[0], static_cast<std::uint32_t>(points.size()),
                                     first, static_cast<std::uint32_t>(scene.mesh.triangles.size()) - first});
        return {points.begin(), points.end()};
    }
    std::set<std::uint32_t> select(const std::string& selector) const {
        const Points points = select_part(context, scene.mesh, scene.surface, selector);
        std::set<std::uint32_t> vertices;
        for (std::uint32_t vertex = 0; vertex < scene.mesh.points.size(); ++vertex) {
            if (std::ranges::binary_search(points, scene.surface.welded[vertex])) vertices.insert(vertex);
        }
        return vertices;
    }

    Context context{"balls.glb"};
    Scenery scene;
    std::set<std::uint32_t> big, small;
};

TEST_F(PartSelection, FindsAPartByEveryKindOfSelector) {
    for (const char* selector : {"Steel", "rig:Helmet", "*Hel*", "node:rig:Helmet", "material:S*l", "shell:2",
                                 "shell:19,0,0", "box:22,2,2,18,-2,-2", "sphere:20, 0, 0, 1.5"}) {
        EXPECT_EQ(select(selector), small) << selector;
    }
    EXPECT_EQ(select("shell:1"), big);
    EXPECT_EQ(select("S*").size(), big.size() + small.size());
}

TEST_F(PartSelection, RefusesWhatSelectsNothing) {
    for (const char* selector :
         {"", "Wood", "node:Steel", "shell:3", "shell:1.5", "box:1,2,3", "sphere:0,0,0,1", "sphere:0,0,0,nan"}) {
        EXPECT_THROW(select(selector), Error) << selector;
    }
}

}  // namespace sinew::test
