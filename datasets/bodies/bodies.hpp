// One sculptor for each plan. Their numbers are proportions that were chosen by eye, in units of about a body's length.
#pragma once

#include "datasets/figure_builder.hpp"

namespace sinew::datasets {

Figure biped(Dice& dice);
Figure quadruped(Dice& dice);
Figure hexapod(Dice& dice);
Figure octopod(Dice& dice);
Figure avian(Dice& dice);
Figure serpentine(Dice& dice);
Figure aquatic(Dice& dice);
Figure non_creature(Dice& dice);

/// A leg of an insect or spider: out and up from `root` to a high knee, then down to the floor.
struct JointedLeg {
    int pair = 1;
    Vec3 root;
    float degrees = 0;  ///< From straight out to the side, toward the front.
    float reach = 0, radius = 0;
};
void add_leg_pair(Figure& figure, const std::string& parent, const JointedLeg& leg, Vec3 colour);

}  // namespace sinew::datasets
