// A shape taken through `weld` and `place_body`, with no help from the host's stages.
#pragma once

#include <algorithm>

#include "kernels/surface_arguments.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {

struct PlacedBody {
    WeldedShells welded;
    BodySurface surface;
    std::vector<std::uint32_t> shell_sizes;

    /// Shells with no area are stray, and so is the one that is named.
    PlacedBody(Backend& backend, const problems::Shape& shape, std::size_t stray = SIZE_MAX)
        : welded(backend.weld(shape.points, shape.triangles)) {
        std::vector<std::uint8_t> strays;
        Extent box = Extent::none();
        double area = 0;
        for (const ShellMeasure& shell : welded.shells) {
            shell_sizes.push_back(shell.point_count);
            strays.push_back(shell.area == 0 || strays.size() == stray ? 1 : 0);
            if (strays.back() != 0) continue;
            box.add(shell.box);
            area += shell.area;
        }
        const float side = box.longest_side();
        surface = backend.place_body(*welded.mesh, {strays, box, static_cast<float>(area) / (side * side)});
    }
};

/// For values without padding.
template <typename Value>
bool same_bytes(const std::vector<Value>& a, const std::vector<Value>& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

}  // namespace sinew
