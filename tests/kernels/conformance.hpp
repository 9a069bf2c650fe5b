// The suite that every backend must pass. A program runs it by instantiating `Conformance` with a way to make one.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "kernels/backend.hpp"
#include "tests/kernels/problems.hpp"

namespace sinew {

using BackendMaker = std::unique_ptr<Backend> (*)();

class Conformance : public testing::TestWithParam<BackendMaker> {
protected:
    using Cells = std::vector<std::uint32_t>;

    Cells cells_of(const problems::Shape& shape, const Grid& grid) {
        return backend->cells(*backend->voxelize(*backend->stage(shape.points, shape.triangles), grid, {}));
    }

    std::unique_ptr<Solid> solid_of(const Grid& grid, const Cells& cells) {
        return backend->voxelize(*backend->stage({}, {}), grid, cells);
    }

    std::vector<float> solved(const LinearSystem& system) { return backend->values(*backend->solve(system)); }

    std::unique_ptr<Backend> backend = GetParam()();
};

/// The greatest difference between two lists; infinite if their lengths differ or either holds a NaN.
inline float widest_gap(const std::vector<float>& a, const std::vector<float>& b) {
    if (a.size() != b.size()) return INFINITY;
    float widest = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        widest = std::isnan(a[k] - b[k]) ? INFINITY : std::max(widest, std::abs(a[k] - b[k]));
    }
    return widest;
}

/// The bytes of every call's result for one figure. `exact` holds those that are the same on every backend.
struct Fingerprint {
    std::string exact, rounded;

    bool operator==(const Fingerprint&) const = default;
};
Fingerprint fingerprint(Backend& backend, int triangles, int resolution, std::uint32_t joints);

}  // namespace sinew
