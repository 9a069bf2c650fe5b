#include <gtest/gtest.h>

#include <cmath>

#include "kernels/vec_math.hpp"
#include "quality/preview/canvas.hpp"

namespace sinew {
namespace {

constexpr Colour red{1, 0, 0}, blue{0, 0, 1};
const std::vector<Triangle> halves{{0, 1, 2}, {0, 3, 2}};  // Wound both ways.
const Camera two_units{.width = 2, .height = 2};

std::vector<Vec3> square(float half, float z) {
    return {{-half, -half, z}, {half, -half, z}, {half, half, z}, {-half, half, z}};
}

int pixels_of(const Image& image, Colour colour) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) count += image.at(x, y) == colour ? 1 : 0;
    }
    return count;
}

TEST(Canvas, TheNearerSurfaceHidesTheFartherInEitherOrder) {
    for (const float near_first : {1.0F, -1.0F}) {
        Canvas canvas(40, 40, two_units);
        for (const float z : {near_first, -near_first}) {
            canvas.mesh(square(z > 0 ? 0.25F : 0.5F, z), halves, {z > 0 ? &red : &blue, 1}, 0);
        }
        EXPECT_EQ(pixels_of(canvas.image(), red), 10 * 10);
        EXPECT_EQ(pixels_of(canvas.image(), blue), 20 * 20 - 10 * 10);
    }
}

TEST(Canvas, BlendsColoursWithUpAtTheTop) {
    Canvas canvas(40, 40, two_units);
    canvas.mesh(square(1, 0), halves, std::vector{blue, blue, red, red}, 0);
    const Image image = canvas.image();
    for (int y = 0; y < 40; ++y) EXPECT_NEAR(image.at(7, y).z, (y + 0.5) / 40, 0.005);
}

TEST(Canvas, LinesCoverTheMeshAndWildPointsAreLeftOut) {
    Canvas canvas(40, 40, two_units);
    canvas.mesh(square(1e6F, 1), halves, {&blue, 1}, 0);
    canvas.mesh(square(NAN, 2), halves, {&red, 1}, 0);
    canvas.dot({INFINITY, 0, 0}, red);
    canvas.line({-9, 0, -5}, {9, 0, -5}, red, 2);
    EXPECT_EQ(pixels_of(canvas.image(), red), 2 * 40);
    EXPECT_EQ(pixels_of(canvas.image(), blue), 38 * 40);
}

TEST(Canvas, ACameraFitsThePointsFromAnySide) {
    const std::vector<Vec3> ends{{100, 0, 0}, {100, 1, 4}};
    Canvas canvas(108, 108, camera_on(ends, {1, 0, 0}));
    canvas.dot(ends[0], red);
    canvas.dot(ends[1], blue);
    EXPECT_EQ(canvas.image().at(104, 66), red);
    EXPECT_EQ(canvas.image().at(4, 41), blue);
    EXPECT_NEAR(length(camera_on(ends, {0, 1, 0}).up), 1, 1e-6);
}

TEST(Image, LabelsStayInTheirBoxWhateverTheText) {
    const std::string text = "Hip \xC3\xA9\n@gy|";
    Image wide(300, 60), tight(Image::label_width(text, 2), 2 * Image::line_height);
    wide.label(10, 10, text, red, 2);
    tight.label(0, 0, text, red, 2);
    EXPECT_GT(pixels_of(wide, red), 200);
    EXPECT_EQ(pixels_of(tight, red), pixels_of(wide, red));
    EXPECT_EQ(Image::label_width("\xC3\xA9"), Image::label_width("?"));
}

TEST(Image, ASheetIsAPngOfItsTiles) {
    const Image sheet = tile_images(std::vector{Image(10, 8, red), Image(6, 6, red), Image(10, 8, blue)}, 2, 1);
    EXPECT_EQ(sheet.at(11, 0), red);
    EXPECT_EQ(sheet.at(0, 9), blue);
    EXPECT_EQ(sheet.at(11, 9), colours::paper);
    EXPECT_EQ(sheet.png().substr(0, 24), std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x15\0\0\0\x11", 24));
}

TEST(Palette, HeatGrowsLighterAllTheWay) {
    const auto lightness = [](float share) { return dot(heat_colour(share), {0.2126F, 0.7152F, 0.0722F}); };
    for (int k = 0; k < 32; ++k) EXPECT_LT(lightness(k / 32.0F), lightness((k + 1) / 32.0F));
    EXPECT_EQ(css_colour(heat_colour(7)), "#fde725");
    EXPECT_EQ(heat_colour(NAN), heat_colour(0));
}

}  // namespace
}  // namespace sinew
