#include "face/head_section.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"
#include "surface/winding.hpp"

namespace sinew {

HeadSection::HeadSection(const Head& head) {
    constexpr float reach = 2.6F;
    // A mirrored mesh has its vertices on the midline, and an animal the cleft of its lip or a crest.
    const float plane = head.upright() ? 0.004F : 0.035F;
    const Surface& surface = head.body.surface;
    const std::vector<std::int8_t> signs = outward_signs(surface, head.body.volume);
    for (std::size_t index = 0; index < signs.size(); ++index) {
        const Triangle& t = surface.triangles[index];
        const std::array corners{head.local(t.a), head.local(t.b), head.local(t.c)};
        std::array<Vec3, 2> ends;
        int found = 0;
        for (int k = 0; k < 3; ++k) {
            const Vec3 a = corners[k], b = corners[(k + 1) % 3];
            if ((a.x < plane) == (b.x < plane)) continue;
            ends[(a.x < plane) == (signs[index] > 0) ? 1 : 0] = lerp(a, b, (plane - a.x) / (b.x - a.x));
            ++found;
        }
        if (found == 2 && length(nearest_on_segment({}, ends[0], ends[1])) < reach)
            edges_.push_back({ends[0], ends[1]});
    }
}

HeadSection HeadSection::tilted(float angle) const {
    HeadSection rotated = *this;
    rotated.tilt_ += angle;
    const Quat back = rotation_about({1, 0, 0}, -angle);
    for (Edge& edge : rotated.edges_) edge = {rotate(back, edge.from), rotate(back, edge.to)};
    return rotated;
}

std::vector<SkinCrossing> HeadSection::column(float z) const {
    std::vector<SkinCrossing> crossings;
    for (const auto& [from, to] : edges_) {
        if ((from.z < z) != (to.z < z))
            crossings.push_back({lerp(from, to, (z - from.z) / (to.z - from.z)).y, from.z < z});
    }
    std::ranges::sort(crossings, {}, [](SkinCrossing crossing) { return std::pair(-crossing.y, crossing.faces_up); });
    return crossings;
}

float HeadSection::front(float y) const {
    float foremost = nothing;
    for (const auto& [from, to] : edges_) {
        if ((from.y < y) != (to.y < y)) foremost = std::max(foremost, lerp(from, to, (y - from.y) / (to.y - from.y)).z);
    }
    return foremost;
}

Vec3 HeadSection::to_head(Vec3 point) const {
    return rotate(rotation_about({1, 0, 0}, tilt_), point);
}

}  // namespace sinew
