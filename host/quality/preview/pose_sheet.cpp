#include "quality/preview/pose_sheet.hpp"

#include <algorithm>

#include "quality/preview/canvas.hpp"

namespace sinew {
namespace {

constexpr int tile_size = 300, tile_columns = 4, margin = 6;
constexpr std::size_t most_close_views = 8, most_captions = 16;

/// Okabe and Ito's yellow and vermilion, which differ in lightness too.
Colour severity_colour(Verdict severity) {
    if (severity == Verdict::pass) return {0, 0.62F, 0.45F};
    return severity == Verdict::fail ? Colour{0.84F, 0.3F, 0} : Colour{0.96F, 0.82F, 0.15F};
}

std::vector<Colour> trouble_colours(const Subject& subject, const Examination& examination,
                                    std::span<const Complaint> complaints) {
    std::vector<Colour> paint(subject.points.size(), colours::clay);
    for (std::size_t k = complaints.size(); k-- > 0;) {
        const Complaint& complaint = complaints[k];
        const Colour colour = severity_colour(complaint.finding.severity);
        for (const std::uint32_t point : complaint.points) paint[point] = colour;
        if (!complaint.points.empty()) continue;
        const Fold& fold = examination.joints[complaint.joint].fold;
        const bool rigid = complaint.finding.symptom == "rigid_bind";
        const Vec3 centre = fold.radius > 0 ? fold.centre : subject.frame.to_body(complaint.finding.position);
        for (std::size_t point = 0; point < paint.size(); ++point) {
            const int holder = subject.holder(point);
            const bool near = distance(subject.points[point], centre) < std::max(2 * fold.radius, rigid ? 0.1F : 0.03F);
            const bool own =
                subject.carries(complaint.joint, holder) || holder == subject.rig.axes[complaint.joint].carrier;
            if (near && (own || rigid)) paint[point] = colour;
        }
    }
    return paint;
}

Image pose_tile(const Subject& subject, const Pose& pose, std::span<const Vec3> posed, std::span<const Colour> paint,
                const Camera& camera, const std::string& title) {
    constexpr Colour bone{0, 0.35F, 0.65F};
    const Rig& rig = subject.rig;
    const std::vector<Affine> motions = joint_motions(rig, pose);
    Canvas canvas(tile_size, tile_size, camera);
    canvas.mesh(posed, subject.triangles, paint);
    for (const int joint : rig.order) {
        const JointAxes& lever = rig.axes[joint];
        if (lever.driven || !rig.skeleton.joints[joint].deforms) continue;
        const Vec3 start = map_point(motions[joint], rig.position(joint));
        canvas.line(start, map_point(motions[joint], lever.end), bone, 1);
        canvas.dot(start, bone, 1.5F);
    }
    Image tile = canvas.image();
    tile.fill(0, 0, Image::label_width(title) + 2 * margin, Image::line_height + margin, colours::paper);
    tile.label(margin, margin / 2, title);
    return tile;
}

Image caption_strip(const Diagnosis& diagnosis, int width) {
    constexpr int step = Image::line_height + 2, top = 2 * Image::line_height + 2 * margin;
    const std::size_t listed = std::min(diagnosis.findings.size(), most_captions);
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

std::string preview_sheet(Backend& backend, const Subject& subject, const Examination& examination,
                          std::span<const Complaint> complaints, const Diagnosis& diagnosis) {
    const Rig& rig = subject.rig;
    const auto mesh = backend.stage(subject.points, subject.triangles);
    const std::vector<Colour> paint = trouble_colours(subject, examination, complaints);
    const Vec3 from = rig.plan == Plan::biped ? rig.forward + rig.left() * 0.55F + rig.up * 0.15F
                                              : rig.forward * 0.7F + rig.left() + rig.up * 0.6F;
    std::vector<NamedPose> poses{{"rest", rest_pose(rig)}};
    poses.insert(poses.end(), examination.poses.begin(), examination.poses.end());
    std::vector<Image> tiles;
    for (const NamedPose& named : poses) {
        const std::vector<Vec3> posed = pose_subject(backend, *mesh, subject, named.pose);
        // Debris far from the body must not shrink it to a dot.
        std::vector<Vec3> framed;
        for (std::size_t point = 0; point < posed.size(); ++point) {
            if (length(subject.points[point]) < 1) framed.insert(framed.end(), {posed[point], subject.points[point]});
        }
        tiles.push_back(pose_tile(subject, named.pose, posed, paint, camera_on(framed, from, rig.up), named.name));
    }
    for (const Complaint& complaint : complaints.first(std::min(complaints.size(), most_close_views))) {
        Pose pose = rest_pose(rig);
        pose.turns[complaint.joint] = complaint.turn;
        const std::vector<Vec3> posed = pose_subject(backend, *mesh, subject, pose);
        const Vec3 place = subject.frame.to_body(complaint.finding.position);
        // Along the axis of the turn, from the side on which the body is not in the way.
        Vec3 side = normalized({complaint.turn.x, complaint.turn.y, complaint.turn.z});
        if (!complaint.points.empty() || complaint.finding.symptom == "candy_wrapper") side = {};
        if (dot(side, place + from * 0.05F) < 0) side = -side;
        Camera camera = camera_on(posed, side + normalized(from) * 0.4F, rig.up);
        camera.centre = place;
        camera.width = camera.height =
            std::max(9 * examination.joints[complaint.joint].fold.radius, complaint.points.empty() ? 0.2F : 0.6F);
        tiles.push_back(
            pose_tile(subject, pose, posed, paint, camera, complaint.finding.symptom + ": " + complaint.finding.joint));
    }
    const Image grid = tile_images(tiles, tile_columns, 1, colours::clay);
    const Image strip = caption_strip(diagnosis, grid.width());
    Image sheet(grid.width(), strip.height() + grid.height());
    for (int y = 0; y < sheet.height(); ++y) {
        for (int x = 0; x < sheet.width(); ++x) {
            sheet.set(x, y, y < strip.height() ? strip.at(x, y) : grid.at(x, y - strip.height()));
        }
    }
    return sheet.png();
}

std::string findings_sheet(const Diagnosis& diagnosis) {
    return caption_strip(diagnosis, tile_size * tile_columns).png();
}

}  // namespace sinew
