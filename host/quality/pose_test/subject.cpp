#include "quality/pose_test/subject.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/rotation.hpp"
#include "rig/roles/skin_bounds.hpp"
#include "surface/winding.hpp"

namespace sinew {
namespace {

Csr<std::uint32_t> point_neighbours(std::size_t count, std::span<const Triangle> triangles) {
    Csr<std::uint32_t> repeated(count, [&](const auto& add) {
        for (const Triangle& t : triangles) {
            for (const auto& [from, to] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
                add(from, to);
                add(to, from);
            }
        }
    });
    return {count, [&](const auto& add) {
                std::vector<std::size_t> seen_from(count, count);
                for (std::size_t point = 0; point < count; ++point) {
                    for (const std::uint32_t other : repeated[point]) {
                        if (std::exchange(seen_from[other], point) != point) add(point, other);
                    }
                }
            }};
}

}  // namespace

float Subject::weight(int joint, std::size_t point) const {
    float sum = 0;
    for (std::size_t slot = point * rig.weights.influences, end = slot + rig.weights.influences; slot < end; ++slot) {
        if (helped(rig.weights.joints[slot]) == joint) sum += rig.weights.values[slot];
    }
    return sum;
}

void prepare_subject(Subject& subject) {
    const Rig& rig = subject.rig;
    subject.areas = point_areas(subject.points, subject.triangles);
    const auto total = static_cast<float>(std::accumulate(subject.areas.begin(), subject.areas.end(), 1e-30));
    for (float& area : subject.areas) area /= total;
    subject.neighbours = point_neighbours(subject.points.size(), subject.triangles);

    std::vector<int> counts(rig.size(), 1), vacant(rig.size());
    for (std::size_t k = rig.size(); k-- > 0;) {
        const int joint = rig.order[k], carrier = rig.axes[joint].carrier;
        if (carrier >= 0) counts[carrier] += counts[joint];
    }
    subject.enter = subject.leave = counts;
    int vacant_root = 0;
    for (const int joint : rig.order) {
        int& place = rig.axes[joint].carrier < 0 ? vacant_root : vacant[rig.axes[joint].carrier];
        subject.enter[joint] = place;
        subject.leave[joint] = place += counts[joint];
        vacant[joint] = subject.enter[joint] + 1;
    }
    subject.swings.assign(rig.size(), 1);
    for (const Drive& drive : rig.drives) subject.swings[drive.joint] = drive.swing;
}

Rig to_body(const BodyFrame& frame, Rig rig) {
    const Quat turn = inverse(frame.orientation);
    rig.skeleton = frame.to_body(std::move(rig.skeleton));
    rig.up = rotate(turn, rig.up);
    rig.forward = rotate(turn, rig.forward);
    for (JointAxes& lever : rig.axes) {
        lever.end = frame.to_body(lever.end);
        lever.along = rotate(turn, lever.along);
        lever.hinge = rotate(turn, lever.hinge);
    }
    return rig;
}

Subject full_subject(const Surface& surface, const Volume& volume, const Rig& rig) {
    std::vector<std::uint32_t> firsts(surface.points.size());
    for (std::size_t point = surface.welded.size(); point-- > 0;) firsts[surface.welded[point]] = point;
    Subject subject{to_body(surface.frame, rig), surface.frame, surface.points, surface.triangles, surface.shell_of};
    subject.rig.weights = gather_rows(rig.weights, firsts);
    const std::vector<std::int8_t> signs = outward_signs(surface, volume);
    for (std::size_t k = 0; k < signs.size(); ++k) {
        if (signs[k] < 0) std::swap(subject.triangles[k].b, subject.triangles[k].c);
    }
    prepare_subject(subject);
    return subject;
}

bool same_row(const Weights& a, const Weights& b, std::size_t point) {
    for (std::size_t slot = point * a.influences, end = slot + a.influences; slot < end; ++slot) {
        if (a.values[slot] != b.values[slot] || a.joints[slot] != b.joints[slot]) return false;
    }
    return true;
}

}  // namespace sinew
