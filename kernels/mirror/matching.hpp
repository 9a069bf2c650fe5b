// Matching each point of a symmetric surface with its image in x = 0, and giving the two the same weights.
#pragma once

#include <bit>

#include "kernels/fixed_point.hpp"
#include "kernels/keys.hpp"

namespace sinew {

/// In body lengths.
inline constexpr float mirror_point_tolerance = 1e-4F;

/// A spatial hash of the points that have no greater x than the tolerance, with a linked list for each slot.
struct HalfSpaceHash {
    struct Entry {
        Vec3 point;
        std::uint32_t next;
    };

    std::uint32_t* heads;
    Entry* entries;  ///< One for each point.
    std::uint32_t mask;

    static std::size_t slots_for(std::size_t points) { return std::bit_ceil(points + 1); }

    SINEW_HD static bool holds(Vec3 point) { return point.x < mirror_point_tolerance; }

    [[nodiscard]] SINEW_HD std::uint32_t slot_holding(Vec3 p) const { return slot_of(cell(p.x), cell(p.y), cell(p.z)); }

    /// The point nearest to the image of one that has no less x than the tolerance allows, or `no_index`.
    [[nodiscard]] SINEW_HD std::uint32_t match_for(Vec3 point) const {
        constexpr float reach = mirror_point_tolerance, exact = reach / 20;
        if (!(point.x > -reach)) return no_index;
        const Vec3 p{-point.x, point.y, point.z};
        Fixed best = nearest_in(slot_holding(p), p, nearness_key(reach * reach, no_index));
        if (best < nearness_key(exact * exact, 0)) return static_cast<std::uint32_t>(best);
        for (int z = cell(p.z - reach); z <= cell(p.z + reach); ++z) {
            for (int y = cell(p.y - reach); y <= cell(p.y + reach); ++y) {
                for (int x = cell(p.x - reach); x <= cell(p.x + reach); ++x)
                    best = nearest_in(slot_of(x, y, z), p, best);
            }
        }
        return static_cast<std::uint32_t>(best);
    }

private:
    SINEW_HD static int cell(float value) {
        constexpr float per_length = 1000;
        const float raised = value > -4 ? value : -4;
        return static_cast<int>((raised < 4 ? raised : 4) * per_length + 8000.5F);
    }

    [[nodiscard]] SINEW_HD std::uint32_t slot_of(int x, int y, int z) const {
        return (x * 73856093U ^ y * 19349663U ^ z * 83492791U) & mask;
    }

    /// A slot that is too crowded counts as empty, which bounds the work on any mesh.
    [[nodiscard]] SINEW_HD Fixed nearest_in(std::uint32_t slot, Vec3 point, Fixed before) const {
        constexpr int most_entries = 256;
        Fixed best = before;
        int seen = 0;
        for (std::uint32_t at = heads[slot]; at != no_index; at = entries[at].next) {
            if (++seen > most_entries) return before;
            const Fixed key = nearness_key(squared_length(entries[at].point - point), at);
            best = key < best ? key : best;
        }
        return best;
    }
};

/// On a shell that was not modelled by mirroring, chance matches would make single points differ from their neighbours.
SINEW_HD inline bool is_mirrored_shell(std::uint32_t unmatched, std::uint32_t points) {
    return unmatched <= points / 10;
}

/// The point whose weights a point may take: its mirror, if that is at positive x and their match is mutual.
SINEW_HD inline std::uint32_t mirror_source(const Vec3* points, const std::uint32_t* mirrors, std::uint32_t point) {
    const std::uint32_t match = mirrors[point];
    const bool copies = match != no_index && points[point].x < mirror_point_tolerance &&
                        points[match].x >= mirror_point_tolerance && mirrors[match] == point;
    return copies ? match : no_index;
}

struct WeightSlots {
    std::uint32_t influences;
    std::uint16_t* joints;
    float* values;

    /// Turns a point's columns into joints.
    SINEW_HD void rename(std::size_t point, const std::uint16_t* joint_of_column) const {
        for (std::size_t slot = point * influences; slot < (point + 1) * influences; ++slot) {
            joints[slot] = values[slot] > 0 ? joint_of_column[joints[slot]] : std::uint16_t{0};
        }
    }

    /// Gives a point the mirror image of another's weights, if they differ only by the error of interpolation.
    SINEW_HD void copy_mirrored(std::size_t source, std::size_t point, const std::uint32_t* mirror_joints) const {
        constexpr float tolerance = 0.25F;  // An L1 distance. Above it, the two have different surroundings.
        const std::size_t from = source * influences, to = point * influences;
        float shared = 0;
        for (std::size_t slot = from; slot < from + influences && values[slot] > 0; ++slot) {
            const std::uint32_t joint = mirror_joints[joints[slot]];
            if (joint == no_index) return;
            float theirs = 0;
            for (std::size_t other = to; other < to + influences; ++other)
                theirs += values[other] * static_cast<float>(joints[other] == joint);
            shared += theirs < values[slot] ? theirs : values[slot];
        }
        if (2 * (1 - shared) > tolerance) return;
        for (std::size_t slot = 0; slot < influences; ++slot) {
            values[to + slot] = values[from + slot];
            joints[to + slot] =
                static_cast<std::uint16_t>(values[from + slot] > 0 ? mirror_joints[joints[from + slot]] : 0);
        }
    }
};

}  // namespace sinew
