#include "face/mouth_cavity.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/smoothstep.hpp"

namespace sinew {
namespace {

constexpr float column_step = 1.0F / 64;

/// Air between a ceiling and a floor, in one column.
struct JawGap {
    int column = 0;
    float top = 0, bottom = 0;
    float score = 0;  ///< Of the best run that ends here.
    int before = -1;
};

/// How far the solid runs from a crossing, up (`step` -1) or down (1). A tongue or a tooth counts with its jaw.
float solid_run(std::span<const SkinCrossing> column, int start, int step) {
    constexpr float least_air = 0.06F, endless = 3;
    int depth = 1;
    for (int k = start + step; k >= 0 && k < std::ssize(column); k += step) {
        depth += column[k].faces_up == (step > 0) ? 1 : -1;
        const int next = k + step;
        const bool last = next < 0 || next >= std::ssize(column);
        if (depth <= 0 && (last || std::abs(column[next].y - column[k].y) > least_air))
            return std::abs(column[k].y - column[start].y);
        // A floor that no solid follows belongs to an open shell.
        if (last && column[k].faces_up != (step > 0)) return std::abs(column[k].y - column[start].y);
    }
    return endless;
}

/// From 0 to 1: how much the gap below a crossing looks like a slice of a mouth. That under a hat's brim has more below
/// than above, and that under a chin has a whole chest.
float mouth_likeness(std::span<const SkinCrossing> column, int ceiling) {
    constexpr float thinnest_skull = 0.1F, thinnest_jaw = 0.05F, thickest_jaw = 0.9F;
    const float gap = column[ceiling].y - column[ceiling + 1].y;
    const float upper = std::min(solid_run(column, ceiling, -1), 1.5F), lower = solid_run(column, ceiling + 1, 1);
    const float substance = std::min(upper / thinnest_skull, 1.0F) * std::min(0.3F + lower / thinnest_jaw, 1.0F);
    const float width = gap / (2 * upper + 0.2F);
    if (lower < thickest_jaw && lower < 1.4F * upper + thinnest_jaw) return substance / (1 + width * width);
    // The back of a person's mouth lies over the neck.
    return upper > 0.3F && gap < 0.3F ? 0.35F : 0;
}

}  // namespace

std::optional<MouthCavity> find_cavity(const Head& head, const HeadSection& section) {
    const bool upright = head.upright();
    constexpr int first_column = -80, last_column = 130, most_skipped = 4;
    constexpr float least_score = 0.07F, slack = 0.03F, steepest_floor = 0.3F;
    std::vector<JawGap> gaps;
    for (int column = first_column; column <= last_column; ++column) {
        const float z = static_cast<float>(column) * column_step;
        const std::vector<SkinCrossing> crossings = section.column(z);
        const int earlier = static_cast<int>(gaps.size());
        for (int k = 0; k + 1 < std::ssize(crossings); ++k) {
            JawGap gap{column, crossings[k].y, crossings[k + 1].y};
            const bool in_face =
                upright ? gap.bottom > -0.45F && gap.bottom < 0.55F : gap.bottom > -1.2F && gap.bottom < 0.6F;
            if (crossings[k].faces_up || !crossings[k + 1].faces_up || !in_face) continue;
            const float likeness = mouth_likeness(crossings, k);
            if (likeness == 0 || (upright && head.is_on_body(section.to_head({0, gap.bottom, z})))) continue;
            for (int other = earlier - 1; other >= 0 && gaps[other].column >= column - most_skipped; --other) {
                const JawGap& last = gaps[other];
                if (last.score <= gap.score || last.bottom > gap.top + slack || last.top < gap.bottom - slack ||
                    std::abs(last.bottom - gap.bottom) > steepest_floor)
                    continue;
                gap.score = last.score;
                gap.before = other;
            }
            gap.score += likeness * column_step;
            gaps.push_back(gap);
        }
    }
    std::optional<MouthCavity> best;
    for (const JawGap& end : gaps) {
        const JawGap* start = &end;
        while (start->before >= 0) start = &gaps[start->before];
        MouthCavity cavity{
            {0, end.bottom, static_cast<float>(end.column) * column_step},
            {0, std::lerp(start->bottom, start->top, 0.35F), static_cast<float>(start->column) * column_step},
            end.top - end.bottom,
            end.bottom,
            end.top};
        for (const JawGap* gap = &end; 2 * gap->column > end.column + start->column; gap = &gaps[gap->before]) {
            cavity.low = std::min(cavity.low, gap->bottom);
            cavity.high = std::max(cavity.high, gap->top);
        }
        // A person's lips are at the front of the face, and a collar or a nape is not.
        const float overhang = section.front(end.top + 0.05F) - cavity.front.z;
        const float forward = upright ? 1 - smoothstep(overhang, 0.15F, 0.45F) : 1;
        // A jaw ends about where the gap does, and a chest or a leg goes on.
        const float jut =
            std::min(section.front(end.bottom - 0.04F), section.front(end.bottom - 0.1F)) - cavity.front.z;
        cavity.score =
            end.score * forward * (1 - smoothstep(jut, 0.25F, 0.5F)) * smoothstep(cavity.front.z, 0.1F, 0.3F);
        // The hollow under a chin opens at the chest.
        if (cavity.score > (best ? best->score : least_score) && !head.is_on_body(section.to_head(cavity.front)))
            best = cavity;
    }
    return best;
}

}  // namespace sinew
