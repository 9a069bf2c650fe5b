// Distortion with one pose in each lane. The compiler vectorises the loops over lanes, and a lane's arithmetic is that
// of deform.hpp. simd_loops.cpp includes this once for each instruction set.

using PoseTag = hn::CappedTag<float, 16>;
constexpr std::size_t pose_lanes = hn::MaxLanes(PoseTag());

/// An `Affine` in each lane. For a corner, the last three rows hold its posed position in place of the origin.
struct alignas(64) LaneMaps {
    static constexpr int size = sizeof(Affine) / sizeof(float);

    float rows[size][pose_lanes];

    [[nodiscard]] HWY_INLINE Vec3 column(int k, std::size_t lane) const {
        return {rows[3 * k][lane], rows[3 * k + 1][lane], rows[3 * k + 2][lane]};
    }
    [[nodiscard]] HWY_INLINE Corner corner(std::size_t lane) const {
        return {column(3, lane), {column(0, lane), column(1, lane), column(2, lane), {}}};
    }
};

struct LaneSums {
    double area = 0, strain_by_area[pose_lanes] = {};
    float most_stretch[pose_lanes] = {}, most_squash[pose_lanes];
    std::uint32_t flipped[pose_lanes] = {};

    LaneSums() { std::fill_n(most_squash, pose_lanes, INFINITY); }
};

HWY_INLINE void pose_in_lanes(const WeightsView& weights, std::size_t vertex, Vec3 rest, const LaneMaps* joints,
                              LaneMaps& corner) {
    const PoseTag tag;
    hn::Vec<PoseTag> sums[LaneMaps::size];
    for (auto& sum : sums) sum = hn::Zero(tag);
    for (std::size_t slot = vertex * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
        if (weights.values[slot] == 0) continue;
        const auto weight = hn::Set(tag, weights.values[slot]);
        const LaneMaps& joint = joints[weights.joints[slot]];
        for (int k = 0; k < LaneMaps::size; ++k)
            sums[k] = hn::Add(sums[k], hn::Mul(hn::Load(tag, joint.rows[k]), weight));
    }
    for (int k = 0; k < 3; ++k) {
        const auto flat = hn::Add(hn::Mul(sums[k], hn::Set(tag, rest.x)), hn::Mul(sums[3 + k], hn::Set(tag, rest.y)));
        sums[9 + k] = hn::Add(hn::Add(flat, hn::Mul(sums[6 + k], hn::Set(tag, rest.z))), sums[9 + k]);
    }
    for (int k = 0; k < LaneMaps::size; ++k) hn::Store(sums[k], tag, corner.rows[k]);
}

[[gnu::flatten]] void sum_in_lanes(const RestTriangle& HWY_RESTRICT rest, const LaneMaps& a, const LaneMaps& b,
                                   const LaneMaps& c, LaneSums& HWY_RESTRICT sum) {
    sum.area += rest.area;
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < pose_lanes; ++lane) {
        const DistortionSum one = measure_triangle(rest, a.corner(lane), b.corner(lane), c.corner(lane));
        const float stretch = sum.most_stretch[lane], squash = sum.most_squash[lane];
        sum.strain_by_area[lane] += one.strain_by_area;
        sum.most_stretch[lane] = one.most_stretch > stretch ? one.most_stretch : stretch;
        sum.most_squash[lane] = one.most_squash < squash ? one.most_squash : squash;
        sum.flipped[lane] += one.flipped;
    }
}

void measure(std::span<const Patch> patches, const Vec3* points, const WeightsView& weights,
             std::span<const Affine> poses, std::uint32_t joints, DistortionSum* distortion_sums) {
    const WorkingArray<LaneMaps> maps(joints), corners(3 * Patch::max_triangles);
    for (std::size_t first = 0; first < poses.size(); first += pose_lanes * joints) {
        const std::size_t count = std::min(pose_lanes, (poses.size() - first) / joints);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            for (std::size_t lane = 0; lane < pose_lanes; ++lane) {
                const Affine& pose = poses[first + std::min(lane, count - 1) * joints + joint];
                const auto numbers = std::bit_cast<std::array<float, LaneMaps::size>>(pose);
                for (int k = 0; k < LaneMaps::size; ++k) maps.data()[joint].rows[k][lane] = numbers[k];
            }
        }
        LaneSums sum;
        for (const Patch& patch : patches) {
            for (std::size_t k = 0; k < patch.points.size(); ++k) {
                pose_in_lanes(weights, patch.points[k], points[patch.points[k]], maps.data(), corners.data()[k]);
            }
            for (std::size_t t = 0; t < patch.triangles.size(); ++t) {
                const auto [a, b, c] = patch.triangles[t];
                sum_in_lanes(patch.rests[t], corners.data()[a], corners.data()[b], corners.data()[c], sum);
            }
        }
        for (std::size_t lane = 0; lane < count; ++lane) {
            distortion_sums[first / joints + lane] = {sum.area, sum.strain_by_area[lane], sum.most_stretch[lane],
                                                      sum.most_squash[lane], sum.flipped[lane]};
        }
    }
}
