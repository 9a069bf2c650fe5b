// A swimmer: a streamlined body that tapers to a tail, with fins and no legs.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
namespace {

Trunk find_fish_trunk(const Figure& figure) {
    const Vec3 core = figure.ends.front().start();
    const Path stem = figure.stem_near(core);
    const Path line = figure.reach(stem, -onward).reversed().then(figure.reach(stem, onward));
    const float thickest = centre_of_mass(line), length = line.length();
    const float hips = std::clamp(thickest - 0.14F * length, 0.45F * length, 0.7F * length);
    return {line, hips, hips + 0.36F * (length - hips)};
}

/// The fin on the back that stands highest above the trunk, from the trunk to its tip.
Path find_dorsal_fin(const Figure& figure, const Trunk& trunk, float sign) {
    Path fin;
    float most = 0;
    for (const Path& end : figure.ends) {
        const PathPoint near = trunk.line.point(trunk.line.nearest(end.end()));
        const float height = sign * (end.end().y - near.at.y) - 1.2F * near.depth;
        if (height <= most || near.along < 0.25F * trunk.line.length() || near.along > 0.85F * trunk.line.length())
            continue;
        const Vec3 root = lerp(near.at, end.end(), 1 - height / (sign * (end.end().y - near.at.y)));
        if (figure.space.depth(lerp(root, end.end(), 0.4F)) > 0.3F * near.depth + figure.space.spacing()) continue;
        most = height;
        fin = Path::through({root, end.end()});
    }
    return fin;
}

}  // namespace

void fit_aquatic(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Trunk trunk = find_fish_trunk(figure);
    draw_trunk(builder, trunk, {.spine_bones = 4, .neck_bone = 0, .tail_bone = 0.08F, .least_head = 2.0F});
    std::vector<const Pair*> fins;
    const Pair* flukes = nullptr;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        const bool on_snout = trunk.line.nearest(limb.base()) > 0.88F * trunk.line.length();
        if (!pair.whole() || limb.shaft < (on_snout ? 0.08F : 0.02F) || fins.size() == 4) continue;
        if (trunk.line.nearest(limb.base()) > 0.2F * trunk.line.length()) {
            fins.push_back(&pair);
        } else if (flukes == nullptr) {
            flukes = &pair;
        }
    }
    // Pectorals first, though a ray has lobes ahead of them.
    if (!fins.empty())
        std::stable_sort(fins.begin() + 1, fins.end(),
                         [](const Pair* a, const Pair* b) { return a->limb().root().z > b->limb().root().z; });
    for (std::size_t k = 0; k < fins.size(); ++k)
        draw_chains(builder, *fins[k], "fin_" + std::to_string(k + 1),
                    bones_in(fins[k]->limb().free_length(), 0.07F, 4), 4);
    builder.leave_no_spares();
    if (flukes != nullptr) draw_chains(builder, *flukes, "fluke", 1, 2);
    if (const Path fin = find_dorsal_fin(figure, trunk, 1); fin.length() > 0.04F) {
        builder.numbered_chain("dorsal", cut_evenly(fin, bones_in(fin.length(), 0.1F, 2)),
                               builder.trunk_bone_near(fin.start()));
    }
}

}  // namespace sinew::shape
