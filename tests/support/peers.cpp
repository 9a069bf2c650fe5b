#include "tests/support/peers.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "core/box.hpp"
#include "core/rotation.hpp"
#include "io/gltf/document.hpp"
#include "kernels/backend.hpp"
#include "tests/support/check_rig.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {
namespace {

/// A turn about the joint, in the world's axes at rest, so that it does not depend on how Blender lays out its bones.
Quat turn_of(std::size_t joint) {
    const auto phase = static_cast<float>(joint);
    return rotation_about(normalized({std::sin(phase), std::cos(2 * phase), 0.5F}), radians(25));
}

std::vector<Vec3> posed_points(const StoredRig& rig) {
    std::vector<Affine> pose;
    for (const Joint& joint : rig.skeleton.joints) {
        const Affine own = rigid_transform(turn_of(pose.size()), joint.position) * rigid_transform({}, -joint.position);
        pose.push_back(joint.parent < 0 ? own : pose[joint.parent] * own);
    }
    const auto backend = make_cpu_backend();
    return backend->skin(*backend->stage(rig.mesh.points, rig.mesh.triangles), rig.weights, pose, pose.size());
}

/// `answer` holds each of Blender's vertices at rest, then posed. Blender leaves out vertices that are in no face.
void compare_with_blender(const StoredRig& rig, const std::string& answer) {
    std::vector<Vec3> theirs(answer.size() / sizeof(Vec3));
    std::memcpy(static_cast<void*>(theirs.data()), answer.data(), theirs.size() * sizeof(Vec3));
    const std::vector<Vec3>&rest = rig.mesh.points, ours = posed_points(rig);
    ASSERT_GT(theirs.size() / 2, rest.size() / 2) << "Blender lost most of the vertices";
    Box box;
    for (const Vec3 point : rest) box.add(point);
    const float tolerance = 2e-4F * box.longest_side();

    float travel = 0;
    for (std::size_t k = 0, match = 0; k < theirs.size(); k += 2) {
        // The two orders mostly agree, so the search goes on from the last match.
        for (std::size_t tried = 0; distance(rest[match], theirs[k]) > tolerance / 10; ++tried) {
            ASSERT_LT(tried, rest.size()) << "Blender's vertex " << k / 2 << " is not at rest where any of ours is";
            match = (match + 1) % rest.size();
        }
        ASSERT_LE(distance(ours[match], theirs[k + 1]), tolerance) << "Vertex " << match << " is posed differently";
        travel = std::max(travel, distance(theirs[k], theirs[k + 1]));
    }
    EXPECT_GT(travel, 100 * tolerance) << "The pose moved nothing";
}

}  // namespace

void check_valid_gltf(const std::vector<std::string>& files) {
    std::vector<std::string> words = {"node", in_source("tests/peers/validate.js")};
    words.insert(words.end(), files.begin(), files.end());
    const Outcome outcome = run_program(words);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

void check_in_blender(const std::vector<std::string>& files) {
    const Scratch scratch;
    std::vector<StoredRig> rigs;
    Json tasks = Json::array();
    for (const std::string& file : files) {
        Json turns;
        for (const Joint& joint : rigs.emplace_back(check_rig(file, {}, max_influences)).skeleton.joints) {
            const Quat turn = turn_of(turns.size());
            turns[joint.name] = {turn.x, turn.y, turn.z, turn.w};
        }
        tasks.push_back({{"model", file}, {"turns", turns}, {"answer", scratch / std::to_string(tasks.size())}});
    }
    const Outcome outcome =
        run_program({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                     in_source("tests/peers/blender_pose.py"), "--", scratch.write("tasks.json", tasks.dump())});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    for (std::size_t k = 0; k < files.size(); ++k) {
        SCOPED_TRACE(files[k]);
        compare_with_blender(rigs[k], content_of(scratch / std::to_string(k)));
    }
}

}  // namespace sinew::test
