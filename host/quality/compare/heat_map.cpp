#include "quality/compare/comparison_page.hpp"

#include <algorithm>

#include "quality/preview/canvas.hpp"

namespace sinew {

std::string heat_map_png(const Mesh& mesh, std::span<const float> errors) {
    constexpr int side = 170;       // Pixels.
    constexpr float relief = 0.4F;  // Enough shading to show the shape, but too little to be misread as error.
    constexpr Vec3 front{0.6F, 0.3F, 1}, back{-0.6F, 0.3F, -1};
    std::vector<Colour> tints(errors.size());
    std::ranges::transform(errors, tints.begin(), [](float error) { return heat_colour(error / hottest_error); });
    std::vector<Image> views;
    for (const Vec3 from : {front, back}) {
        Canvas canvas(side, side, camera_on(mesh.points, from));
        canvas.mesh(mesh.points, mesh.triangles, tints, relief);
        views.push_back(canvas.image());
    }
    return tile_images(views, 1).png();
}

}  // namespace sinew
