// Eight limbs: jointed and in pairs, as on a spider, or soft and in a ring, as on an octopus.
#include "core/rotation.hpp"
#include "skeleton/fit/arthropod.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"

namespace sinew::shape {
namespace {

/// The long, round lines about the hub of a body that has no left and right.
std::vector<Path> find_tentacles(const Figure& figure) {
    const Affine to_view = figure.space.from_body();
    const float spacing = figure.space.spacing();
    std::vector<Path> tentacles;
    for (const CentreLine& line : figure.body->lines) {
        const float exit =
            line.path.first(line.fork, [&](const PathPoint& p) { return p.depth < 0.5F * figure.body->core_depth; });
        const Limb limb = measure_limb(line.path, line.fork, exit, spacing);
        if (limb.shaft > 0.25F && roundness(limb) > 0.7F) {
            tentacles.push_back(
                line.path.between(std::max(exit - 0.5F * figure.body->core_depth, 0.0F), line.path.length())
                    .mapped(to_view));
        }
    }
    return tentacles;
}

Vec3 hub_of(const std::vector<Path>& tentacles) {
    Vec3 hub;
    for (const Path& tentacle : tentacles) hub += tentacle.start() / static_cast<float>(tentacles.size());
    return hub;
}

Evidence read_octopus(const Figure& figure) {
    const std::vector<Path> tentacles = find_tentacles(figure);
    Evidence evidence;
    const auto count = static_cast<float>(tentacles.size());
    evidence.needs(0.8F * rises(count, 4.5F, 7) * falls(count, 10, 13), "it has fewer than eight legs");
    const Vec3 hub = hub_of(tentacles);
    float spread = 0, below = 0;
    for (const Path& tentacle : tentacles) {
        spread += distance(tentacle.start(), hub) / count;
        below += leaning(figure.ends.front().start().y - tentacle.at_share(0.3F).y, 0.1F) / count;
    }
    evidence.needs(falls(spread, 0.14F, 0.22F), "its limbs do not grow from one place");
    evidence.needs(figure.body->symmetric ? 0.6F : 1, "its limbs are in pairs");
    evidence.bearing = below;
    return evidence;
}

Evidence read_octopod(const Figure& figure) {
    const Evidence jointed = read_arthropod(figure, 4, 5), soft = read_octopus(figure);
    return soft.score > jointed.score ? soft : jointed;
}

void fit_octopod(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    std::vector<Path> tentacles = find_tentacles(figure);
    if (tentacles.empty() || read_arthropod(figure, 4, 5).score >= read_octopus(figure).score)
        return fit_arthropod(builder, 4);
    const Vec3 core = figure.ends.front().start();
    const Vec3 hub = figure.space.sunk(hub_of(tentacles), core, 0.4F * figure.body->core_depth);
    const Vec3 rise = normalized(core - hub + upward * 0.03F);
    const Vec3 top = core + rise * figure.space.run(core, rise);
    builder.chain({"hips", "head"}, {hub, lerp(hub, top, 0.35F), top}, -1);
    std::ranges::sort(tentacles, {}, [&](const Path& tentacle) {
        const Vec3 out = tentacle.at_share(0.2F) - hub;
        return std::atan2(-out.x, -out.z);
    });
    for (std::size_t k = 0; k < tentacles.size(); ++k) {
        const Path& tentacle = tentacles[k];
        builder.numbered_chain("tentacle_" + std::to_string(k + 1),
                               cut_evenly(tentacle, bones_in(tentacle.length(), 0.11F, 6)), 0,
                               cross(tentacle.at_share(0.3F) - hub, -upward));
    }
    builder.leave_no_spares();
}

}  // namespace

const PlanTemplate octopod_plan{Plan::octopod, "it has eight legs or arms", read_octopod, fit_octopod};

}  // namespace sinew::shape
