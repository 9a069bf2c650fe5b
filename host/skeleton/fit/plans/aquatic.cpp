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

Evidence read_aquatic(const Figure& figure) {
    const Trunk trunk = find_fish_trunk(figure);
    const Path& line = trunk.line;
    const float length = line.length(), radius = figure.body->core_depth;
    Evidence evidence;
    float fins = 0, legs = 0, droop = 0, sweep = 0, span = 0;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        const float thin = std::max(rises(limb.flatness, 1.2F, 1.5F), falls(limb.thickness / radius, 0.12F, 0.2F));
        fins = std::max(fins, rises(limb.shaft, 0.01F, 0.06F) * (0.3F + 0.7F * thin));
        const float place = line.nearest(limb.base()) / length;
        if (place < 0.2F) continue;
        const float steep = rises(std::abs(normalized(limb.tip() - limb.root()).y), 0.6F, 0.85F);
        legs += falls(limb.flatness, 1.25F, 1.6F) *
                std::max(steep * rises(limb.shaft, 0.04F, 0.1F), rises(limb.shaft, 0.2F, 0.35F));
        droop += limb.shaft * leaning(limb.base().y - limb.tip().y, 0.05F);
        sweep += limb.shaft * leaning(limb.root().z - limb.tip().z, 0.05F);
        span = std::max(span, 2 * limb.tip().x);
    }
    const float dorsal = find_dorsal_fin(figure, trunk, 1).length(),
                ventral = find_dorsal_fin(figure, trunk, -1).length();
    const PathPoint blade = line.mean(0.02F * length, 0.12F * length);
    const float tail_fin = rises(std::max(blade.wide, blade.girth) / (blade.depth + 0.005F), 1.5F, 2.5F);
    evidence.needs(std::max({fins, 0.8F * rises(dorsal, 0.02F, 0.06F), 0.6F * tail_fin}), "it has no fins");
    evidence.needs(1 - 0.85F * std::min(legs, 1.0F), "it has legs or arms");
    evidence.needs(rises((line.end().z - line.start().z) / length, 0.55F, 0.75F) *
                       rises(figure.box.size().z, 0.55F, 0.75F) * rises(length / radius, 3, 4.5F),
                   "it is not long and straight");
    const float waist = line.mean(0.1F * length, 0.25F * length).depth / radius;
    evidence.needs(falls(waist, 0.5F, 0.75F), "it does not taper to a tail");
    evidence.needs(falls(span / length, 0.9F, 1.4F) * 0.6F + 0.4F, "its fins are as long as wings");
    evidence.needs(
        0.4F + 0.6F * rises(figure.box.size().z /
                                std::max(figure.box.size().y, 2 * figure.space.run(line.at(trunk.hips), leftward)),
                            1, 1.4F),
        "it is as broad as it is long");
    evidence.needs(0.3F + 0.7F * falls(length / radius, 25, 40), "it is as thin as a snake");
    const PathPoint flank = line.mean(0.45F * length, 0.8F * length);
    const float streamlined = 2 * length * flank.depth * std::min(flank.wide, 3 * flank.depth);
    evidence.needs(rises(streamlined / figure.space.bulk(), 0.12F, 0.3F), "most of it lies away from its spine");
    evidence.bearing = 1.5F * leaning(line.mean(0.65F * length, 0.92F * length).depth / radius -
                                          line.mean(0.08F * length, 0.35F * length).depth / radius,
                                      0.3F) +
                       leaning(droop, 0.1F) + 0.7F * leaning(sweep, 0.1F) + 0.7F * leaning(dorsal - ventral, 0.05F);
    return evidence;
}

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

}  // namespace

const PlanTemplate aquatic_plan{Plan::aquatic, "it tapers to a tail, with fins and no legs", read_aquatic, fit_aquatic};

}  // namespace sinew::shape
