// A weighting method from outside sinew: give each point to the bone that is nearest through the body, then blur
// along the skin, further where the body is thick.
//
//     sinew compare rigs --plugin libblurred.so --method blurred --method blurred:width=1 --method auto
#include <sinew/method.hpp>

#include <algorithm>
#include <cmath>

namespace {

std::vector<float> weigh(sinew::MethodContext& body) {
    const auto points = body.points();
    const auto joints = static_cast<std::uint32_t>(body.skeleton().joints.size());
    const sinew::VoxelBody voxels = body.voxelize(static_cast<int>(body.parameter("resolution")));
    const std::vector<float> distances = body.geodesics(body.nearest_voxels(points));

    // Least squares: each edge wants its two ends alike, and each point wants to belong to its nearest bone.
    std::vector<sinew::MatrixEntry> matrix;
    std::vector<double> areas(points.size(), 1e-12);  // Above zero, even for a point that is in no triangle.
    const auto tie = [&](std::uint32_t a, std::uint32_t b) {
        matrix.insert(matrix.end(), {{a, a, 0.3}, {b, b, 0.3}, {a, b, -0.3}, {b, a, -0.3}});
        const double length =
            std::hypot(points[a].x - points[b].x, points[a].y - points[b].y, points[a].z - points[b].z);
        areas[a] += length * length / 7;  // Both numbers are those of equilateral triangles.
    };
    for (const auto& [a, b, c] : body.triangles()) tie(a, b), tie(b, c), tie(c, a);

    const double width = body.parameter("width");
    std::vector<double> wishes(points.size() * joints);
    for (std::uint32_t point = 0; point < points.size(); ++point) {
        const auto row = distances.begin() + std::ptrdiff_t{point} * joints;
        const auto nearest = std::min_element(row, row + joints);
        const double pull = areas[point] / std::pow(width * (*nearest + voxels.spacing), 2);
        matrix.push_back({point, point, pull});
        wishes[nearest - distances.begin()] = pull;
    }
    return body.solve(matrix, wishes, joints, false);
}

}  // namespace

void sinew_add_methods() {
    sinew::add_method({.name = "blurred",
                       .summary = "The geodesically nearest bone, blurred along the skin.",
                       .parameters = {{"width", "The blur, in distances from the skin to the bone.", 0.5, 0.01, 10},
                                      {"resolution", "Voxels along the longest side.", 96, 8, 400}},
                       .weigh = weigh});
}
