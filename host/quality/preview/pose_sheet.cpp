#include "quality/preview/pose_sheet.hpp"

#include <algorithm>

#include "kernels/backend.hpp"
#include "quality/preview/canvas.hpp"

namespace sinew {
namespace {

constexpr int tile_size = 300, tile_columns = 4, margin = 6;
constexpr std::size_t max_close_ups = 8, max_captions = 16;

/// Okabe and Ito's yellow and vermilion, which differ in lightness too.
Colour severity_colour(Verdict severity) {
    if (severity == Verdict::pass) return {0, 0.62F, 0.45F};
    return severity == Verdict::fail ? Colour{0.84F, 0.3F, 0} : Colour{0.96F, 0.82F, 0.15F};
}

std::vector<Colour> finding_colours(const SkinnedSurface& skinned, const PoseMetrics& metrics,
                                    std::span<const PoseFinding> pose_findings) {
    std::vector<Colour> paint(skinned.points.size(), colours::clay);
    for (std::size_t k = pose_findings.size(); k-- > 0;) {
        const PoseFinding& pose_finding = pose_findings[k];
        const Colour colour = severity_colour(pose_finding.finding.severity);
        for (const std::uint32_t point : pose_finding.points) paint[point] = colour;
        if (!pose_finding.points.empty()) continue;
        const Fold& fold = metrics.joints[pose_finding.joint].fold;
        const bool rigid = pose_finding.finding.symptom == "rigid_bind";
        const Vec3 centre = fold.radius > 0 ? fold.centre : skinned.frame.to_body(pose_finding.finding.position);
        for (std::size_t point = 0; point < paint.size(); ++point) {
            const int dominant_joint = skinned.dominant_joint(point);
            const bool near = distance(skinned.points[point], centre) < std::max(2 * fold.radius, rigid ? 0.1F : 0.03F);
            const bool own = skinned.carries(pose_finding.joint, dominant_joint) ||
                             dominant_joint == skinned.rig.axes[pose_finding.joint].carrier;
            if (near && (own || rigid)) paint[point] = colour;
        }
    }
    return paint;
}

Image pose_tile(const SkinnedSurface& skinned, const Pose& pose, std::span<const Vec3> posed,
                std::span<const Colour> paint, const Camera& camera, const std::string& title) {
    constexpr Colour bone{0, 0.35F, 0.65F};
    const Rig& rig = skinned.rig;
    const std::vector<Affine> skinning_matrices = skinning_matrices_of(rig, pose);
    Canvas canvas(tile_size, tile_size, camera);
    canvas.mesh(posed, skinned.triangles, paint);
    for (const int joint : rig.order) {
        const JointAxes& axes = rig.axes[joint];
        if (axes.driven || !rig.skeleton.joints[joint].deforms) continue;
        const Vec3 start = map_point(skinning_matrices[joint], rig.position(joint));
        canvas.line(start, map_point(skinning_matrices[joint], axes.end), bone, 1);
        canvas.dot(start, bone, 1.5F);
    }
    Image tile = canvas.image();
    tile.fill(0, 0, Image::label_width(title) + 2 * margin, Image::line_height + margin, colours::paper);
    tile.label(margin, margin / 2, title);
    return tile;
}

Image caption_strip(const Diagnosis& diagnosis, int width) {
    constexpr int step = Image::line_height + 2, top = 2 * Image::line_height + 2 * margin;
    const std::size_t listed = std::min(diagnosis.findings.size(), max_captions);
    Image strip(width, top + static_cast<int>(listed + 1) * step);
    constexpr const char* verdicts[] = {"pass", "warn", "fail"};
    strip.fill(margin, margin, 2 * Image::line_height, 2 * Image::line_height, severity_colour(diagnosis.verdict));
    strip.label(top, margin, verdicts[static_cast<int>(diagnosis.verdict)], colours::ink, 2);
    int y = top;
    for (const RigFinding& finding : std::span(diagnosis.findings).first(listed)) {
        strip.fill(margin, y + 1, Image::line_height - 2, Image::line_height - 2, severity_colour(finding.severity));
        strip.label(margin + step, y,
                    verdicts[static_cast<int>(finding.severity)] + (": " + finding.symptom) + " at " + finding.joint +
                        ". " + finding.description);
        y += step;
    }
    if (listed < diagnosis.findings.size()) {
        strip.label(margin + step, y, "and " + std::to_string(diagnosis.findings.size() - listed) + " more");
    }
    return strip;
}

}  // namespace

std::string preview_sheet(Backend& backend, const SkinnedSurface& skinned, const PoseMetrics& metrics,
                          std::span<const PoseFinding> pose_findings, const Diagnosis& diagnosis) {
    const Rig& rig = skinned.rig;
    const auto is_note = [](const PoseFinding& found) { return found.finding.severity == Verdict::pass; };
    pose_findings = {pose_findings.begin(), std::ranges::find_if(pose_findings, is_note)};
    const auto mesh = backend.stage(skinned.points, skinned.triangles);
    const std::vector<Colour> paint = finding_colours(skinned, metrics, pose_findings);
    const Vec3 from = rig.plan == Plan::biped ? rig.forward + rig.left() * 0.55F + rig.up * 0.15F
                                              : rig.forward * 0.7F + rig.left() + rig.up * 0.6F;
    std::vector<NamedPose> poses{{"rest", rest_pose(rig)}};
    poses.insert(poses.end(), metrics.poses.begin(), metrics.poses.end());
    std::vector<Image> tiles;
    for (const NamedPose& named : poses) {
        const std::vector<Vec3> posed = pose_surface(backend, *mesh, skinned, named.pose);
        // Debris far from the body must not shrink it to a dot.
        std::vector<Vec3> framed;
        for (std::size_t point = 0; point < posed.size(); ++point) {
            if (length(skinned.points[point]) < 1) framed.insert(framed.end(), {posed[point], skinned.points[point]});
        }
        tiles.push_back(pose_tile(skinned, named.pose, posed, paint, camera_on(framed, from, rig.up), named.name));
    }
    for (const PoseFinding& pose_finding : pose_findings.first(std::min(pose_findings.size(), max_close_ups))) {
        Pose pose = rest_pose(rig);
        pose.rotations[pose_finding.joint] = pose_finding.rotation;
        const std::vector<Vec3> posed = pose_surface(backend, *mesh, skinned, pose);
        const Vec3 focus = skinned.frame.to_body(pose_finding.finding.position);
        // Look along the rotation axis, from the side that the body does not occlude.
        Vec3 side = normalized({pose_finding.rotation.x, pose_finding.rotation.y, pose_finding.rotation.z});
        if (!pose_finding.points.empty() || pose_finding.finding.symptom == "candy_wrapper") side = {};
        if (dot(side, focus + from * 0.05F) < 0) side = -side;
        Camera camera = camera_on(posed, side + normalized(from) * 0.4F, rig.up);
        camera.centre = focus;
        camera.width = camera.height =
            std::max(9 * metrics.joints[pose_finding.joint].fold.radius, pose_finding.points.empty() ? 0.2F : 0.6F);
        tiles.push_back(pose_tile(skinned, pose, posed, paint, camera,
                                  pose_finding.finding.symptom + ": " + pose_finding.finding.joint));
    }
    const Image grid = tile_images(tiles, tile_columns, 1, colours::clay);
    const Image strip = caption_strip(diagnosis, grid.width());
    Image sheet(grid.width(), strip.height() + grid.height());
    sheet.paste(0, 0, strip);
    sheet.paste(0, strip.height(), grid);
    return sheet.png();
}

std::string findings_sheet(const Diagnosis& diagnosis) {
    return caption_strip(diagnosis, tile_size * tile_columns).png();
}

}  // namespace sinew
