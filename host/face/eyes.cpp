#include "face/eyes.hpp"

#include <algorithm>
#include <cmath>

#include "face/front_view.hpp"
#include "kernels/disjoint_sets.hpp"

namespace sinew {
namespace {

constexpr float view_step = 1.0F / 200;

/// No eye, brow or lash is larger.
constexpr float largest_feature = 0.75F;

using PixelList = std::vector<std::size_t>;

class EyeSearch {
public:
    EyeSearch(const Head& head, Vec3 lips) : head_(head), lips_(lips) {}

    [[nodiscard]] std::optional<Eye> from_shells(float side) const;
    [[nodiscard]] std::optional<Eye> from_paint(std::span<const float> contrast, float side) const;
    [[nodiscard]] std::optional<Eye> from_proportion(float side) const;
    [[nodiscard]] std::vector<float> paint_contrast() const;
    [[nodiscard]] std::vector<bool> skin(std::span<const Eye> eyes) const;

private:
    [[nodiscard]] std::vector<bool> face_and_features() const;
    [[nodiscard]] std::uint32_t face_shell() const;
    [[nodiscard]] float eye_likeness(const Box& seen, std::size_t pixels, float side) const;
    [[nodiscard]] const std::optional<Vec3>& marker(float side) const { return head_.markers.pupils[side > 0 ? 0 : 1]; }

    const Head& head_;
    Vec3 lips_;
    Box window_{{-0.9F, lips_.y - 0.1F, 0}, {0.9F, lips_.y + 1, 3}};
    const std::vector<Box>& boxes_ = head_.shell_boxes;
    std::uint32_t face_ = face_shell();
    FrontView view_{head_, window_, view_step, face_and_features()};  ///< Without hair or a hat.
};

Box box_of(const FrontView& view, const PixelList& pixels) {
    Box box;
    for (const std::size_t pixel : pixels) box.add(view.position(pixel));
    return box;
}

Eye eye_showing(const FrontView& view, const PixelList& pixels) {
    Eye eye{box_of(view, pixels).expanded(view.step() / 2)};
    eye.top.fill(eye.opening.centre().y);
    eye.bottom.fill(eye.opening.centre().y);
    const float spacing = eye.opening.size().x / (Eye::sample_count - 1);
    for (std::size_t k = 0; k < Eye::sample_count; ++k) {
        Box column;
        for (const std::size_t pixel : pixels) {
            const Vec3 at = view.position(pixel);
            if (std::abs(at.x - eye.opening.low.x - static_cast<float>(k) * spacing) < spacing + view.step())
                column.add(at);
        }
        if (column.empty()) continue;
        eye.top[k] = column.high.y + view.step() / 2;
        eye.bottom[k] = column.low.y - view.step() / 2;
    }
    return eye;
}

/// The shell that shows most between the lips and the eyes.
std::uint32_t EyeSearch::face_shell() const {
    const FrontView cheeks(head_, {{-0.25F, lips_.y, 0}, {0.25F, lips_.y + 0.25F, 3}}, 4 * view_step);
    std::vector<int> counts(boxes_.size());
    for (std::size_t pixel = 0; pixel < cheeks.size(); ++pixel) {
        if (cheeks.shell(pixel) != FrontView::no_shell) ++counts[cheeks.shell(pixel)];
    }
    return static_cast<std::uint32_t>(std::ranges::max_element(counts) - counts.begin());
}

std::vector<bool> EyeSearch::face_and_features() const {
    std::vector<bool> shown;
    shown.reserve(boxes_.size());
    for (const Box& box : boxes_) shown.push_back(shown.size() == face_ || box.longest_side() < largest_feature);
    return shown;
}

/// 0 unless it is beside the nose and above the mouth. A brow is thin and high, and an ear far back.
float EyeSearch::eye_likeness(const Box& seen, std::size_t pixels, float side) const {
    constexpr std::size_t fewest_pixels = 12;
    constexpr float usual_height = 0.36F, usual_offset = 0.2F;  // Above the lips, and from the midline.
    if (pixels < fewest_pixels || seen.longest_side() > largest_feature) return 0;
    const Vec3 middle = seen.centre();
    const float inner = side > 0 ? seen.low.x : -seen.high.x, aspect = seen.size().y / seen.size().x;
    if (marker(side)) {
        const Vec3 at{marker(side)->x, marker(side)->y, middle.z};
        return seen.expanded(2 * view_step).contains(at) ? static_cast<float>(pixels) : 0;
    }
    if (inner < 0.01F || middle.y < lips_.y + 0.12F || seen.high.z < 0.5F * lips_.z || aspect < 0.2F || aspect > 2.5F)
        return 0;
    const float off = std::hypot(middle.y - lips_.y - usual_height, side * middle.x - usual_offset) / 0.2F;
    const float fullness = static_cast<float>(pixels) * view_step * view_step / (seen.size().x * seen.size().y);
    return off > 1.8F
               ? 0
               : std::sqrt(static_cast<float>(pixels)) * fullness * std::min(aspect, 0.7F) * std::exp(-off * off);
}

std::optional<Eye> EyeSearch::from_shells(float side) const {
    std::vector<PixelList> shown(boxes_.size());
    for (std::size_t pixel = 0; pixel < view_.size(); ++pixel) {
        if (view_.shell(pixel) != FrontView::no_shell) shown[view_.shell(pixel)].push_back(pixel);
    }
    std::optional<std::uint32_t> ball;
    float best = 0;
    for (std::uint32_t shell = 0; shell < boxes_.size(); ++shell) {
        const Box& box = boxes_[shell];
        if (shell == face_ || shown[shell].empty()) continue;
        const auto is_twin = [&](const Box& other) {
            const Vec3 image{-other.centre().x, other.centre().y, other.centre().z};
            return &other != &box && distance(image, box.centre()) < box.longest_side() / 3;
        };
        // A ball is as high as it is wide, however little of it shows.
        const float roundness = std::min(box.size().y / box.size().x, 1.0F);
        const float score =
            eye_likeness(box_of(view_, shown[shell]), shown[shell].size(), side) * roundness * roundness;
        if (roundness < 0.45F || score <= best || (!marker(side) && std::ranges::none_of(boxes_, is_twin))) continue;
        best = score;
        ball = shell;
    }
    if (!ball) return {};
    // It may be an iris on a larger ball.
    const auto holds = [](const Box& outer, const Box& inner) {
        const Box bounds = outer.expanded(0.12F * outer.longest_side());
        return bounds.contains(inner.low) && bounds.contains({inner.high.x, inner.high.y, inner.centre().z});
    };
    for (std::uint32_t shell = 0; shell < boxes_.size(); ++shell) {
        const Vec3 size = boxes_[shell].size();
        if (shell != face_ && !shown[shell].empty() && size.x > boxes_[*ball].size().x && size.y > 0.45F * size.x &&
            size.x < largest_feature && holds(boxes_[shell], boxes_[*ball]) &&
            side * boxes_[shell].centre().x > size.x / 4)
            ball = shell;
    }
    std::vector<bool> bare(boxes_.size());
    std::vector<std::uint32_t> shells;
    for (std::uint32_t shell = 0; shell < boxes_.size(); ++shell) {
        const Vec3 size = boxes_[shell].size();
        bare[shell] =
            shell == face_ || shell == *ball || (holds(boxes_[*ball], boxes_[shell]) && size.y > 0.7F * size.x);
        if (bare[shell] && shell != face_) shells.push_back(shell);
    }
    // Without the lashes, which hide its edges.
    const FrontView close(
        head_, {{boxes_[*ball].low.x, boxes_[*ball].low.y, 0}, {boxes_[*ball].high.x, boxes_[*ball].high.y, 3}},
        boxes_[*ball].longest_side() / 64, bare);
    PixelList pixels;
    for (std::size_t pixel = 0; pixel < close.size(); ++pixel) {
        if (close.shell(pixel) != FrontView::no_shell && close.shell(pixel) != face_) pixels.push_back(pixel);
    }
    if (pixels.empty()) return {};
    Eye eye = eye_showing(close, pixels);
    eye.shells = std::move(shells);
    eye.ball = boxes_[*ball];
    eye.lidded = eye.opening.size().y < 0.8F * eye.ball.size().y;
    return eye;
}

/// For each pixel, how far it is from the colour of the cheeks.
std::vector<float> EyeSearch::paint_contrast() const {
    const std::vector<Vec3> colours = view_.colours();
    std::vector<Vec3> cheeks;
    for (std::size_t pixel = 0; pixel < colours.size(); ++pixel) {
        const Vec3 at = view_.position(pixel);
        if (view_.shell(pixel) == face_ && std::abs(at.x) < 0.25F && at.y < lips_.y + 0.25F)
            cheeks.push_back(colours[pixel]);
    }
    std::vector<float> contrast(colours.size());
    if (cheeks.empty()) return contrast;
    std::ranges::stable_sort(cheeks, {}, [](Vec3 colour) { return colour.x + colour.y + colour.z; });
    const Vec3 skin = cheeks[cheeks.size() / 2];
    for (std::size_t pixel = 0; pixel < colours.size(); ++pixel) {
        if (view_.shell(pixel) != FrontView::no_shell) contrast[pixel] = distance(colours[pixel], skin);
    }
    return contrast;
}

/// The patch of another colour that is most like an eye. Shadows and a fringe join a faint patch to its neighbours, so
/// several levels of contrast are tried, the faintest first.
std::optional<Eye> EyeSearch::from_paint(std::span<const float> contrast, float side) const {
    const auto width = static_cast<std::size_t>(view_.width());
    PixelList best;
    float most = 0;
    for (const float level : {0.14F, 0.22F, 0.34F, 0.5F}) {
        DisjointSets patches(contrast.size());
        for (std::size_t pixel = 2 * width; pixel < contrast.size(); ++pixel) {
            for (const std::size_t other : {pixel - 1, pixel - 2, pixel - width, pixel - 2 * width}) {
                if (contrast[pixel] > level && contrast[other] > level) patches.join(pixel, other);
            }
        }
        std::vector<PixelList> members(contrast.size());
        for (std::size_t pixel = 0; pixel < contrast.size(); ++pixel) {
            if (contrast[pixel] > level) members[patches.root(pixel)].push_back(pixel);
        }
        for (const PixelList& pixels : members) {
            const float score = eye_likeness(box_of(view_, pixels), pixels.size(), side);
            if (score > most) best = pixels;
            most = std::max(most, score);
        }
    }
    return best.empty() ? std::nullopt : std::optional(eye_showing(view_, best));
}

/// At the marker, or else in the socket beside the bridge of the nose. A face with no relief has no eyes.
std::optional<Eye> EyeSearch::from_proportion(float side) const {
    constexpr float least_socket = 0.02F, brow = 0.1F;
    const auto depth = [&](float x, float y) { return view_.position(view_.pixel_at({x, y, 0})).z; };
    std::optional<Vec3> centre = marker(side);
    float deepest = least_socket;
    for (float y = lips_.y + 0.2F; !marker(side) && y < lips_.y + 0.6F; y += view_step) {
        float half_width = 0;
        while (half_width < 0.8F && depth(half_width, y) > 0.45F * depth(0, y)) half_width += view_step;
        const float x = 0.45F * half_width;
        const float socket = (depth(x, y + brow) + depth(x, y - brow) + depth(-x, y + brow) + depth(-x, y - brow)) / 4 -
                             (depth(x, y) + depth(-x, y)) / 2;
        if (socket > deepest && x > brow / 2 && depth(x, y) > 0) centre = Vec3{side * x, y, 0};
        if (x > brow / 2 && depth(x, y) > 0) deepest = std::max(deepest, socket);
    }
    if (!centre) return {};
    const float half_width = std::max(0.45F * std::abs(centre->x), 4 * view_step), half_height = 0.45F * half_width;
    PixelList pixels;
    for (std::size_t pixel = 0; pixel < view_.size(); ++pixel) {
        const Vec3 offset = view_.position(pixel) - *centre;
        if (view_.shell(pixel) != FrontView::no_shell && std::hypot(offset.x / half_width, offset.y / half_height) < 1)
            pixels.push_back(pixel);
    }
    return pixels.empty() ? std::nullopt : std::optional(eye_showing(view_, pixels));
}

std::vector<bool> EyeSearch::skin(std::span<const Eye> eyes) const {
    std::vector<bool> shells(boxes_.size());
    for (std::size_t pixel = 0; pixel < view_.size(); ++pixel) {
        if (view_.shell(pixel) != FrontView::no_shell) shells[view_.shell(pixel)] = true;
    }
    for (const Eye& eye : eyes) {
        // Lashes that are seen edge on show in no pixel.
        const Box near = eye.opening.expanded(eye.opening.size().x);
        for (std::size_t shell = 0; shell < shells.size(); ++shell)
            shells[shell] = shells[shell] || (near.contains(boxes_[shell].low) && near.contains(boxes_[shell].high));
        for (const std::uint32_t shell : eye.shells) shells[shell] = false;
    }
    return shells;
}

}  // namespace

std::pair<float, float> Eye::lids_at(float x) const {
    const float along = (x - opening.low.x) / opening.size().x * (sample_count - 1);
    const float sample = std::clamp(along, 0.0F, sample_count - 1.0F);
    const std::size_t k = std::min(static_cast<std::size_t>(sample), sample_count - 2);
    const float fraction = sample - static_cast<float>(k);
    const float low = std::lerp(bottom[k], bottom[k + 1], fraction), high = std::lerp(top[k], top[k + 1], fraction);
    const float shut = std::min(std::abs(along - sample) / 3, 1.0F) / 2;
    return {std::lerp(low, high, shut), std::lerp(high, low, shut)};
}

FaceFeatures find_face_features(const Head& head, Vec3 lips) {
    const EyeSearch search(head, lips);
    FaceFeatures features;
    const auto take_both = [&](const auto& find) {
        const std::optional<Eye> left = find(1.0F), right = find(-1.0F);
        if (!left || !right) return false;
        const float unlevel = std::abs(left->opening.centre().y - right->opening.centre().y);
        if (head.markers.pupils[0] || unlevel < left->opening.size().x / 2) features.eyes = {*left, *right};
        return !features.eyes.empty();
    };
    if (!take_both([&](float side) { return search.from_shells(side); })) {
        const std::vector<float> contrast = search.paint_contrast();
        if (!take_both([&](float side) { return search.from_paint(contrast, side); }))
            features.guessed =
                take_both([&](float side) { return search.from_proportion(side); }) && !head.markers.pupils[0];
    }
    features.skin = search.skin(features.eyes);
    return features;
}

}  // namespace sinew
