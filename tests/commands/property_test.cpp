// Whatever is done to a generated body, it gets a valid rig, and the same bytes on any number of threads.
#include <numeric>
#include <random>

#include "tests/commands/rigged_bodies.hpp"

namespace sinew::test {

class AnyBody : public RiggedBodies {
protected:
    static Mesh reordered(const Mesh& mesh, std::mt19937& generator) {
        std::vector<std::uint32_t> places(mesh.points.size());
        std::iota(places.begin(), places.end(), 0U);
        std::ranges::shuffle(places, generator);
        Mesh shuffled = mesh;
        for (std::size_t point = 0; point < places.size(); ++point) shuffled.points[places[point]] = mesh.points[point];
        for (Triangle& t : shuffled.triangles) t = {places[t.b], places[t.c], places[t.a]};
        std::ranges::shuffle(shuffled.triangles, generator);
        return shuffled;
    }

    /// Returns whether the plan was that of the body as it was made.
    bool holds_for(std::uint32_t seed) {
        const char* plan = datasets::body_plans[seed % datasets::body_plans.size()];
        SCOPED_TRACE(testing::Message() << plan << " seed=" << seed);
        std::mt19937 generator(seed);
        const auto any = [&] { return static_cast<float>(generator() % 2001) / 1000 - 1; };
        constexpr std::array damages{"none", "holes", "flipped", "doubled", "soup", "specks", "noise"};
        Mesh mesh = make_creature({plan, seed, 4'000, {{"damage", damages[generator() % damages.size()]}}}).mesh;
        const float scale = std::pow(10.0F, 4 * any());
        const Affine move = rigid_transform(rotation_about({0, 1, 0}, pi * any()), Vec3{any(), any(), any()} * 30);
        for (Vec3& point : mesh.points) point = map_point(move, point) * scale;

        RigOptions options{.run = {.threads = 1}, .force = true};
        const StoredRig found = rigged(reordered(mesh, generator), options);
        const Vec3 middle = map_point(move, {0, 0.3F, 0}) * scale;
        for (const Joint& joint : found.skeleton.joints) EXPECT_LT(distance(joint.position, middle), 1.5F * scale);
        const std::string on_one_thread = content_of(output);
        options.run.threads = 2 + static_cast<int>(generator() % 7);
        rig(input, output, options);
        EXPECT_TRUE(content_of(output) == on_one_thread) << options.run.threads << " threads";
        return last.plan == plan;
    }

    void holds_for_seeds(std::uint32_t first, std::uint32_t count) {
        std::uint32_t known = 0;
        for (std::uint32_t seed = first; seed < first + count; ++seed) known += holds_for(seed) ? 1 : 0;
        EXPECT_GE(known, count * 8 / 10);
    }
};

using LongAnyBody = AnyBody;

TEST_F(AnyBody, MovedScaledReorderedAndDamagedGetsOneValidRig) {
    holds_for_seeds(1, 14);
}

TEST_F(LongAnyBody, MovedScaledReorderedAndDamagedGetsOneValidRig) {
    holds_for_seeds(100, 280);
}

}  // namespace sinew::test
