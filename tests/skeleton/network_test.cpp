#include <fstream>

#include "io/resolver.hpp"
#include "kernels/backend.hpp"
#include "kernels/network/patches.hpp"
#include "kernels/simd_loops.hpp"
#include "skeleton/label/labels.hpp"
#include "skeleton/label/model_file.hpp"
#include "tests/skeleton/fitted_creature.hpp"

namespace sinew {
namespace {

const std::filesystem::path source_folder = SINEW_SOURCE_FOLDER;
const std::filesystem::path model_file = source_folder / "host/skeleton/label/anatomy.model";

/// What `tools/train --reference` wrote.
struct TrainerOutputs {
    std::array<SurfaceSample, network_points> points;
    std::array<float, skeleton::token_outputs> own;
    std::array<float, skeleton::whole_outputs> whole;
};

TrainerOutputs trainer_outputs() {
    TrainerOutputs stored{};
    std::ifstream file(source_folder / "tests/skeleton/anatomy.reference", std::ios::binary);
    EXPECT_TRUE(file.read(reinterpret_cast<char*>(&stored), sizeof stored));
    return stored;
}

std::vector<float> outputs_of(const cpu::SimdLoops& loops, std::span<const SurfaceSample> points) {
    std::vector<float> outputs(PointNetwork::tokens * built_in_model().outputs());
    loops.infer(built_in_model(), cpu::cut_patches(points), outputs.data());
    return outputs;
}

TEST(Network, GivesTheTrainersOutputs) {
    const TrainerOutputs stored = trainer_outputs();
    const PointNetwork& net = built_in_model();
    const std::vector<float> outputs = outputs_of(*cpu::runnable_loops().front(), stored.points);
    std::vector<float> means(net.outputs());
    for (std::size_t k = 0; k < outputs.size(); ++k) means[k % means.size()] += outputs[k] / PointNetwork::tokens;
    for (std::size_t k = 0; k < stored.own.size(); ++k) EXPECT_NEAR(means[k], stored.own[k], 2e-3F) << k;
    for (std::size_t k = 0; k < stored.whole.size(); ++k) {
        EXPECT_NEAR(means[net.own_outputs() + k], stored.whole[k], 2e-3F) << k;
    }
}

TEST(Network, EveryInstructionSetGivesTheSameBits) {
    const TrainerOutputs stored = trainer_outputs();
    const std::vector<float> expected = outputs_of(*cpu::runnable_loops().front(), stored.points);
    for (const cpu::SimdLoops* loops : cpu::runnable_loops()) {
        EXPECT_TRUE(outputs_of(*loops, stored.points) == expected) << loops->name;
    }
}

TEST(Network, AModelFromAFileDecidesInPlaceOfTheBuiltInOne) {
    PointNetwork model = read_model_file(model_file);
    ASSERT_TRUE(model.values == built_in_model().values);
    const DenseLayer last = model.layers.back();
    model.values[last.offset + last.inputs * last.outputs + static_cast<std::size_t>(skeleton::BodyClass::hexapod)] +=
        50;
    const Hints hints{.model = std::make_shared<const PointNetwork>(model)};
    EXPECT_EQ(FittedCreature({"biped", 0, 3000}, hints).anatomy.plan, Plan::hexapod);
}

TEST(Network, ADamagedModelIsRefusedWithItsNameAndTheCause) {
    const std::string whole(read_file(model_file).data);
    const auto patched = [&](std::size_t at, const std::string& bytes) {
        return std::string(whole).replace(at, bytes.size(), bytes);
    };
    const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "damaged-anatomy.model";
    for (const auto& [bytes, cause] :
         std::vector<std::pair<std::string, std::string>>{{"glTF", "not an anatomy model"},
                                                          {whole.substr(0, whole.size() / 2), "cut short"},
                                                          {whole + "?", "layers"},
                                                          {patched(20, "\x7F"), "layers"},
                                                          {patched(28, "\xFF\xFF\xFF\xFF"), "damaged"}}) {
        std::ofstream(file, std::ios::binary) << bytes;
        try {
            read_model_file(file);
            ADD_FAILURE() << cause;
        } catch (const Error& error) {
            EXPECT_EQ(error.file(), file.string());
            EXPECT_NE(error.cause().find(cause), std::string::npos) << error.cause();
        }
    }
    std::filesystem::remove(file);
}

}  // namespace
}  // namespace sinew
