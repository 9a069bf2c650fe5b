#include "skinning/skin_model.hpp"

#include <gtest/gtest.h>

namespace sinew {
namespace {

Diagnosis warning_at(float value, float limit) {
    return {.findings = {{.value = value, .limit = limit}}};
}

TEST(Badness, GrowsWithAFindingsValueEvenIfItsLimitIsZero) {
    EXPECT_LT(badness(warning_at(0.3F, 0.2F)), badness(warning_at(0.4F, 0.2F)));
    EXPECT_LT(badness(warning_at(0.3F, 0)), badness(warning_at(0.4F, 0)));
}

TEST(Badness, OneFailureOutweighsAnyWarning) {
    const Diagnosis failed{.findings = {{.severity = Verdict::fail, .value = 1.1F, .limit = 1}}};
    EXPECT_LT(badness(warning_at(100, 0)), badness(failed));
}

}  // namespace
}  // namespace sinew
