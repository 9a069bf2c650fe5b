// One generator for each plan. Their numbers are proportions that were chosen by eye, in units of about a body's
// length.
#pragma once

#include "datasets/figure_builder.hpp"

namespace sinew::datasets {

Figure biped(TraitSampler& sampler);
Figure quadruped(TraitSampler& sampler);
Figure hexapod(TraitSampler& sampler);
Figure octopod(TraitSampler& sampler);
Figure avian(TraitSampler& sampler);
Figure serpentine(TraitSampler& sampler);
Figure aquatic(TraitSampler& sampler);
Figure non_creature(TraitSampler& sampler);

/// A leg of an insect or spider: out and up from `root` to a high knee, then down to the floor.
struct JointedLeg {
    int pair = 1;
    Vec3 root;
    float degrees = 0;  ///< From straight out to the side, toward the front.
    float reach = 0, radius = 0;
};
void add_leg_pair(Figure& figure, const std::string& parent, const JointedLeg& leg, Vec3 colour);

}  // namespace sinew::datasets
