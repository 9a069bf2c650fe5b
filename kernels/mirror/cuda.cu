#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/mirror/matching.hpp"

namespace sinew::gpu {
namespace {

struct MatchJob {
    const Vec3* points;
    const std::uint32_t *shell_of, *shell_sizes;
    HalfSpaceHash table;
    int* matches;  ///< Signed, so that `no_index` is the least.
    std::uint32_t *unmatched, *mirrors, *copied_from;

    __device__ bool is_mutual(std::uint32_t point) const {
        return matches[point] >= 0 && matches[matches[point]] == static_cast<int>(point);
    }
};

__device__ void hash_point(const MatchJob& job, std::uint32_t index) {
    const Vec3 point = job.points[index];
    job.matches[index] = -1;
    if (!HalfSpaceHash::holds(point)) return;
    job.table.entries[index] = {point, atomicExch(job.table.heads + job.table.slot_holding(point), index)};
}

__device__ void match_point(const MatchJob& job, std::uint32_t index) {
    const std::uint32_t match = job.table.match_for(job.points[index]);
    if (match == no_index) return;
    job.matches[index] = static_cast<int>(match);
    if (job.points[match].x <= -mirror_point_tolerance) atomicMax(job.matches + match, static_cast<int>(index));
}

__device__ void count_unmatched(const MatchJob& job, std::uint32_t point) {
    if (!job.is_mutual(point)) atomicAdd(job.unmatched + job.shell_of[point], 1U);
}

__device__ void keep_match(const MatchJob& job, std::uint32_t point) {
    const std::uint32_t shell = job.shell_of[point];
    const bool kept = job.is_mutual(point) && is_mirrored_shell(job.unmatched[shell], job.shell_sizes[shell]);
    job.mirrors[point] = kept ? static_cast<std::uint32_t>(job.matches[point]) : no_index;
}

__device__ void find_source(const MatchJob& job, std::uint32_t point) {
    job.copied_from[point] = mirror_source(job.points, job.mirrors, point);
}

struct CarryJob {
    WeightSlots slots;
    const std::uint16_t* joint_of_column;
    const std::uint32_t *mirror_joints, *copied_from;
};

__device__ void rename_columns(const CarryJob& job, std::uint32_t point) {
    job.slots.rename(point, job.joint_of_column);
}

__device__ void take_mirrored(const CarryJob& job, std::uint32_t point) {
    if (job.copied_from[point] != no_index) job.slots.copy_mirrored(job.copied_from[point], point, job.mirror_joints);
}

}  // namespace

DeviceArray<std::uint32_t> mirror_points(Session& session, const DeviceMesh& mesh, const std::uint32_t* shell_sizes,
                                         const DeviceUpsampling& upsampling) {
    const std::size_t points = mesh.points.size(), slots = HalfSpaceHash::slots_for(points);
    DeviceArray<std::uint32_t> mirrors(session, points);
    Scratch scratch(session);
    const MatchJob job{mesh.points.data(),
                       mesh.shell_of.data(),
                       shell_sizes,
                       {scratch.filled<std::uint32_t>(slots, 0xFF), scratch.unwritten<HalfSpaceHash::Entry>(points),
                        static_cast<std::uint32_t>(slots - 1)},
                       scratch.unwritten<int>(points),
                       scratch.filled<std::uint32_t>(mesh.shell_count),
                       mirrors.data(),
                       upsampling.copied_from.data()};
    for_each<hash_point>(session, points, job);
    for_each<match_point>(session, points, job);
    for_each<count_unmatched>(session, points, job);
    for_each<keep_match>(session, points, job);
    for_each<find_source>(session, points, job);
    return mirrors;
}

Weights carry_up(Session& session, const DeviceTable& table, const DeviceUpsampling& upsampling, int influences,
                 const JointTable& joints) {
    const DeviceWeights weights = cut_to_strongest(session, table, upsampling.blends, influences);
    Scratch scratch(session);
    const CarryJob job{{static_cast<std::uint32_t>(influences), weights.joints.data(), weights.values.data()},
                       scratch.copy(joints.of_column),
                       scratch.copy(joints.mirrors),
                       upsampling.copied_from.data()};
    for_each<rename_columns>(session, upsampling.blends.size(), job);
    if (!joints.mirrors.empty()) for_each<take_mirrored>(session, upsampling.copied_from.size(), job);
    return weights.download();
}

}  // namespace sinew::gpu
