#include "quality/compare/measures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/box.hpp"
#include "core/bvh.hpp"
#include "kernels/parallel.hpp"
#include "quality/compare/pose_fit.hpp"
#include "rig/joint_edits.hpp"

namespace sinew {
namespace {

constexpr float min_deform_weight = 0.01F;  // A joint with no weight above this is a control.
constexpr float min_influence = 1e-4F;  // For precision and recall, a vertex has the joints with more weight than this.
constexpr std::size_t vertices_per_task = 4096;

/// Lengths are measured in the longest side of the artist's box, from its centre.
class ArtistSpace {
public:
    explicit ArtistSpace(const MeasuredModel& artist) : box_(bounding_box(artist.mesh.points)) {}
    [[nodiscard]] float size() const { return box_.longest_side(); }

    /// Distant outliers are clamped, so that products of lengths stay finite.
    [[nodiscard]] Vec3 of(Vec3 point) const {
        constexpr Vec3 limit{1e6F, 1e6F, 1e6F};
        return highest(lowest((point - box_.centre()) / size(), limit), -limit);
    }
    [[nodiscard]] std::vector<Vec3> of(std::vector<Vec3> points) const {
        for (Vec3& point : points) point = of(point);
        return points;
    }

    /// One of the poses, in this space.
    [[nodiscard]] std::vector<Affine> of(const MeasuredPoses& poses, std::size_t index) const {
        const std::size_t joints = poses.joints.size() / poses.count;
        std::vector<Affine> pose(&poses.joints[index * joints], &poses.joints[index * joints] + joints);
        for (Affine& map : pose) map.origin = (map_point(map, box_.centre()) - box_.centre()) / size();
        return pose;
    }

private:
    Box box_;
};

std::vector<bool> deforming_joints(const MeasuredModel& model) {
    std::vector<bool> used(model.skeleton.joints.size());
    for (const WeightRow& row : model.weights) {
        for (const auto& [joint, weight] : row) used[joint] = used[joint] || weight > min_deform_weight;
    }
    return used;
}

struct SkeletonPoints {
    std::vector<Vec3> joints, bones;
};

/// The joints that move skin, and points on the links from each to the nearest such joint above it.
SkeletonPoints skeleton_points(const MeasuredModel& model, const ArtistSpace& space) {
    constexpr float samples_per_length = 200, max_bone_length = 10;
    const std::vector<Joint>& joints = model.skeleton.joints;
    std::vector<bool> used = deforming_joints(model);
    if (std::find(used.begin(), used.end(), true) == used.end()) used.flip();
    SkeletonPoints points;
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        if (!used[joint]) continue;
        const Vec3 end = space.of(joints[joint].position);
        points.joints.push_back(end);
        points.bones.push_back(end);
        int above = joints[joint].parent;
        while (above >= 0 && !used[above]) above = joints[above].parent;
        if (above < 0) continue;
        const Vec3 start = space.of(joints[above].position);
        const int steps = 1 + static_cast<int>(samples_per_length * std::min(distance(start, end), max_bone_length));
        for (int k = 0; k <= steps; ++k) points.bones.push_back(lerp(start, end, static_cast<float>(k) / steps));
    }
    return points;
}

double mean_distance(std::span<const Vec3> from, std::span<const Vec3> to) {
    std::vector<Triangle> dots(to.size());
    for (std::uint32_t k = 0; k < dots.size(); ++k) dots[k] = {k, k, k};
    const Bvh bvh(to, dots);
    double sum = 0;
    for (const Vec3 point : from) sum += distance(point, bvh.nearest(point, Box::far).value().position);
    return sum / static_cast<double>(from.size());
}

/// For each of the rig's joints, the artist's, or -1.
std::vector<int> match_joints(const MeasuredModel& artist, const MeasuredModel& rig, const ArtistSpace& space) {
    constexpr float coincident = 1e-4F;
    std::vector<int> matches = joints_named(joint_names(rig.skeleton), artist.skeleton);
    std::vector<bool> taken(artist.skeleton.joints.size());
    for (const int match : matches) {
        if (match >= 0) taken[match] = true;
    }
    for (std::size_t joint = 0; joint < matches.size(); ++joint) {
        const Vec3 position = space.of(rig.skeleton.joints[joint].position);
        for (std::size_t other = 0; other < taken.size() && matches[joint] < 0; ++other) {
            if (taken[other] || distance(position, space.of(artist.skeleton.joints[other].position)) > coincident)
                continue;
            matches[joint] = static_cast<int>(other);
            taken[other] = true;
        }
    }
    return matches;
}

/// By index if the vertices are the same, since several may coincide; otherwise from the closest point on the surface.
WeightRows weights_at_points(Context& context, std::span<const Vec3> points, const MeasuredModel& rig,
                             const ArtistSpace& space) {
    constexpr float coincident = 1e-4F, max_mean_distance = 0.05F;
    const std::vector<Vec3> own = space.of(rig.mesh.points);
    if (std::ranges::equal(points, own, [](Vec3 a, Vec3 b) { return distance(a, b) < coincident; })) return rig.weights;
    const Bvh bvh(own, rig.mesh.triangles);
    WeightRows rows(points.size());
    std::vector<float> gaps(points.size());
    parallel_each(points.size(), vertices_per_task, [&](std::size_t point) {
        const ClosestPoint closest = bvh.nearest(points[point], Box::far).value();
        rows[point] = interpolate_rows(rig.weights, rig.mesh.triangles[closest.triangle], closest.barycentric);
        gaps[point] = distance(points[point], closest.position);
    });
    if (std::accumulate(gaps.begin(), gaps.end(), 0.0) > max_mean_distance * static_cast<double>(gaps.size())) {
        const std::string warning = "The two meshes lie far apart. Check that they share units, place and pose.";
        if (std::ranges::count(context.warnings, warning) == 0) context.warnings.push_back(warning);
    }
    return rows;
}

/// Twice each triangle's area.
std::vector<double> face_areas(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    std::vector<double> areas;
    for (const Triangle& triangle : triangles) areas.push_back(length(area_normal(points, triangle)));
    return areas;
}

/// Each vertex's fraction of the whole area.
std::vector<double> vertex_area_fractions(std::size_t count, std::span<const Triangle> triangles,
                                          std::span<const double> areas) {
    const double total = 3 * std::accumulate(areas.begin(), areas.end(), 0.0);
    std::vector<double> fractions(count);
    for (std::size_t k = 0; k < triangles.size(); ++k) {
        for (const std::uint32_t corner : {triangles[k].a, triangles[k].b, triangles[k].c}) {
            fractions[corner] += areas[k] / total;
        }
    }
    return fractions;
}

void measure_rows(const WeightRows& reference, const WeightRows& measured, std::span<const double> fractions,
                  Measures& measures) {
    const auto counts = [](JointWeight entry) { return entry.weight > min_influence; };
    double l1 = 0, vertex_l1 = 0, precision = 0, recall = 0, vertices = 0;
    for (std::size_t vertex = 0; vertex < measured.size(); ++vertex) {
        const WeightRow &wanted = reference[vertex], &found = measured[vertex];
        if (wanted.empty() || found.empty()) continue;
        const auto both = static_cast<double>(std::ranges::count_if(found, [&](JointWeight entry) {
            const auto same = std::ranges::find(wanted, entry.joint, &JointWeight::joint);
            return counts(entry) && same != wanted.end() && counts(*same);
        }));
        const double gap = row_distance(wanted, found);
        l1 += gap * fractions[vertex];
        vertex_l1 += gap;
        precision += both / std::max<double>(std::ranges::count_if(found, counts), 1);
        recall += both / std::max<double>(std::ranges::count_if(wanted, counts), 1);
        ++vertices;
    }
    measures["l1"] = l1;
    measures["vertex_l1"] = vertex_l1 / vertices;
    measures["precision"] = precision / vertices;
    measures["recall"] = recall / vertices;
}

/// The mean, by area, of the squared logarithm of each edge's posed length over its length at rest.
double squared_stretch(std::span<const Vec3> rest, std::span<const Vec3> posed, std::span<const Triangle> triangles,
                       std::span<const double> areas) {
    constexpr float padding = 1e-4F;  // Added to each length, so that an edge with none has a ratio.
    std::vector<double> sums(triangles.size());
    parallel_each(triangles.size(), vertices_per_task, [&](std::size_t k) {
        const auto edge = [&](std::uint32_t a, std::uint32_t b) {
            const float change =
                std::log((distance(posed[a], posed[b]) + padding) / (distance(rest[a], rest[b]) + padding));
            return change * change;
        };
        const Triangle& face = triangles[k];
        sums[k] = areas[k] * (edge(face.a, face.b) + edge(face.b, face.c) + edge(face.c, face.a)) / 3;
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0) / std::accumulate(areas.begin(), areas.end(), 0.0);
}

/// The area-weighted quantile of the values.
float area_quantile(std::span<const float> values, std::span<const double> fractions, double quantile) {
    std::vector<std::pair<float, double>> sorted(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) sorted[k] = {values[k], fractions[k]};
    std::ranges::sort(sorted);
    for (const auto& [value, part] : sorted) {
        quantile -= part;
        if (quantile <= 0) return value;
    }
    return sorted.back().first;
}

}  // namespace

void check_measurable(const Context& context, const MeasuredModel& artist) {
    const ArtistSpace space(artist);
    const auto areas = face_areas(space.of(artist.mesh.points), artist.mesh.triangles);
    if (space.size() > 0 && std::ranges::max(areas) > 0) return;
    context.refuse("its triangles have no area", "Export the model again with its surface included.");
}

Measures measure_skeleton(const MeasuredModel& artist, const MeasuredModel& rig) {
    const ArtistSpace space(artist);
    const SkeletonPoints reference = skeleton_points(artist, space), measured = skeleton_points(rig, space);
    const auto chamfer = [&](std::vector<Vec3> SkeletonPoints::* from, std::vector<Vec3> SkeletonPoints::* to) {
        return 50 * (mean_distance(measured.*from, reference.*to) + mean_distance(reference.*from, measured.*to));
    };
    constexpr auto joints = &SkeletonPoints::joints, bones = &SkeletonPoints::bones;
    return {{"j2j", chamfer(joints, joints)}, {"j2b", chamfer(joints, bones)}, {"b2b", chamfer(bones, bones)}};
}

std::optional<double> measure_motion(Context& context, const MeasuredModel& artist, const MeasuredModel& rig,
                                     const MeasuredPoses& poses) {
    constexpr std::size_t samples = 1400, most_poses = 24;
    const ArtistSpace space(artist);
    const std::vector<Vec3> points = space.of(artist.mesh.points);
    const WeightRows rows = weights_at_points(context, points, rig, space);
    std::vector<double> area_so_far =
        vertex_area_fractions(points.size(), artist.mesh.triangles, face_areas(points, artist.mesh.triangles));
    std::partial_sum(area_so_far.begin(), area_so_far.end(), area_so_far.begin());
    MeasuredModel sampled{{}, rig.skeleton};
    std::vector<std::size_t> vertices;
    for (std::size_t k = 0; k < samples; ++k) {
        const double area = area_so_far.back() * (static_cast<double>(k) + 0.5) / samples;
        vertices.push_back(std::ranges::lower_bound(area_so_far, area) - area_so_far.begin());
        sampled.mesh.points.push_back(points[vertices.back()]);
        sampled.weights.push_back(rows[vertices.back()]);
    }
    for (Joint& joint : sampled.skeleton.joints) joint.position = space.of(joint.position);
    std::vector<PoseResidual> residuals(std::min(poses.count, most_poses));
    parallel_each(residuals.size(), 1, [&](std::size_t k) {
        const std::vector<Affine> pose = space.of(poses, k * poses.count / residuals.size());
        std::vector<Vec3> targets(samples);
        for (std::size_t at = 0; at < samples; ++at)
            targets[at] = skinned_point(sampled.mesh.points[at], artist.weights[vertices[at]], pose);
        residuals[k] = fit_pose(sampled, targets);
    });
    PoseResidual total;
    for (const PoseResidual& residual : residuals) total = {total.posed + residual.posed, total.rigid + residual.rigid};
    constexpr double rounding = 1e-5;  // For each sample, in model lengths.
    if (!(total.rigid > rounding * static_cast<double>(samples * residuals.size())) || !std::isfinite(total.posed))
        return std::nullopt;
    return 100 * total.posed / total.rigid;
}

std::optional<WeightRows> weights_at_artist(Context& context, const MeasuredModel& artist, const MeasuredModel& rig) {
    const ArtistSpace space(artist);
    const std::vector<int> matches = match_joints(artist, rig, space);
    const std::vector<bool> used = deforming_joints(rig);
    for (std::size_t joint = 0; joint < used.size(); ++joint) {
        if (!used[joint] || matches[joint] >= 0) continue;
        context.warnings.push_back(fmt::format("The weights cannot be compared: the artist has no joint \"{}\".",
                                               rig.skeleton.joints[joint].name));
        return std::nullopt;
    }
    WeightRows rows = weights_at_points(context, space.of(artist.mesh.points), rig, space);
    for (WeightRow& row : rows) {
        WeightRow renumbered;
        for (const auto& [joint, weight] : row) {
            if (matches[joint] >= 0) add_weight(renumbered, matches[joint], weight);
        }
        row = std::move(renumbered);
    }
    return rows;
}

WeightErrors measure_weights(const MeasuredModel& artist, const WeightRows& weights, const MeasuredPoses& poses) {
    const ArtistSpace space(artist);
    const std::vector<Vec3> points = space.of(artist.mesh.points);
    const std::vector<double> areas = face_areas(points, artist.mesh.triangles);
    const std::vector<double> fractions = vertex_area_fractions(points.size(), artist.mesh.triangles, areas);
    WeightErrors errors{.deform = std::vector<float>(points.size())};
    measure_rows(artist.weights, weights, fractions, errors.measures);

    std::vector<Vec3> posed(points.size());
    std::vector<float> worst(points.size());
    double stretch = 0;
    for (std::size_t k = 0; k < poses.count; ++k) {
        const std::vector<Affine> pose = space.of(poses, k);
        parallel_each(points.size(), vertices_per_task, [&](std::size_t vertex) {
            posed[vertex] = skinned_point(points[vertex], weights[vertex], pose);
            if (fractions[vertex] == 0) return;
            const float gap =
                100 * distance(posed[vertex], skinned_point(points[vertex], artist.weights[vertex], pose));
            errors.deform[vertex] += gap / static_cast<float>(poses.count);
            worst[vertex] = std::max(worst[vertex], gap);
        });
        stretch += squared_stretch(points, posed, artist.mesh.triangles, areas) / static_cast<double>(poses.count);
    }
    errors.measures["deform"] = std::inner_product(fractions.begin(), fractions.end(), errors.deform.begin(), 0.0);
    errors.measures["deform99"] = area_quantile(worst, fractions, 0.99);
    errors.measures["deform_max"] = std::ranges::max(worst);
    errors.measures["stretch"] = 100 * std::sqrt(stretch);
    errors.measures["seams"] = open_seams(artist.mesh.points, weights);
    return errors;
}

double open_seams(std::span<const Vec3> points, const WeightRows& weights) {
    constexpr float visible = 0.02F;  // A distance between rows.
    std::vector<std::uint32_t> order(points.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t k) { return std::tuple(points[k].x, points[k].y, points[k].z, k); });
    std::uint32_t first = order[0];
    double open = 0;
    for (const std::uint32_t vertex : order) {
        if (!(points[vertex] == points[first])) first = vertex;
        if (row_distance(weights[vertex], weights[first]) > visible) ++open;
    }
    return 100 * open / static_cast<double>(points.size());
}

}  // namespace sinew
