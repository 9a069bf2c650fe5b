// With every GPU hidden, so that these hold on any machine. tests/cuda has the cases that need one.
#include <cstdlib>

#include "sinew/rig.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

class WithoutGpu : public Workbench {
protected:
    void SetUp() override { setenv("CUDA_VISIBLE_DEVICES", "", 1); }
};

TEST_F(WithoutGpu, DevicesSaysWhy) {
    const Outcome text = run_sinew({"devices"});
    EXPECT_EQ(text.status, 0);
    EXPECT_NE(text.err.find("cuda: there is no device"), std::string::npos) << text.err;
    const nlohmann::json json = nlohmann::json::parse(run_sinew({"devices", "--json"}).out);
    EXPECT_TRUE(json["format"] == "sinew-devices/1" && json["threads"] >= 1 && json["gpus"].empty()) << json;
    EXPECT_TRUE(json["problem"].get<std::string>().starts_with("there is no device"));
}

TEST_F(WithoutGpu, CudaFailsAndAutoIsTheCpu) {
    refuses({"rig", input, "-o", output, "--backend", "cuda"}, {"no device", "--backend cpu"});
    RigOptions options;
    options.run.many_jobs = true;
    options.files.report = report;
    rig(input, output, options);
    check_rig(output, input);
    EXPECT_TRUE(json_in(report)["backend"] == "cpu");
    EXPECT_TRUE(json_in(report)["backend_note"] == "");
}

}  // namespace
}  // namespace sinew::test
