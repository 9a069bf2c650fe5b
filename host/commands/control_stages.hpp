// From a fitted skeleton to the one that the user asked for.
#pragma once

#include <map>
#include <optional>

#include "commands/cast.hpp"
#include "commands/control_files.hpp"
#include "commands/stages.hpp"
#include "sinew/control.hpp"
#include "skeleton/anatomy.hpp"
#include "skeleton/overrides/part_chain.hpp"

namespace sinew {

/// How the creature stands in the world.
Stance world_stance(const Body& body, const Anatomy& anatomy);

/// Carries out `ControlOptions` for one job. Its functions are called in their order here.
class Director {
public:
    /// Checks the options and reads their files, so that a mistake in them costs no time.
    Director(Job& job, const ControlOptions& options);

    /// Takes in what the model holds besides the lead figure, and warns of it.
    void welcome(const Mesh& mesh, Company company);

    /// The skeleton to bind, in world space, from `fitted`, in the body's. Cutting limbs free replaces the model and
    /// the body.
    Skeleton direct(Model& model, Body& body, const Anatomy& anatomy, const Skeleton& fitted);

    /// Moves the model and the skeleton to the rest pose that was asked for, if any, and makes the body again.
    void set_rest_pose(Model& model, Body& body, Skeleton& skeleton, const WeightOptions& options);

    /// As `weigh`, with no weight across a cut, each chain's part on its chain, and some skin for every required bone.
    Weights bind(const Mesh& mesh, const Body& body, const Skeleton& skeleton, const WeightOptions& options);

    /// In the world.
    [[nodiscard]] const Stance& stance() const { return stance_; }

private:
    [[nodiscard]] Skeleton named(Context& context, const Body& body, const Skeleton& skeleton) const;
    [[nodiscard]] Skeleton lead_named(Context& context, const Body& body, const Skeleton& skeleton) const;
    [[nodiscard]] Skeleton pinned(const Body& body, const Skeleton& skeleton, const Skeleton& outcome) const;
    void pin_the_rest(const Body& body, Skeleton& outcome);
    void leave_out(Skeleton& skeleton);
    void separate(Model& model, Body& body, Skeleton& skeleton);
    void add_chains(const Model& model, const Body& body, Skeleton& skeleton);
    void limit_joints(const Body& body, Skeleton& skeleton);

    Job& job_;
    const ControlOptions& options_;
    std::optional<Standard> standard_;
    std::optional<Skeleton> donor_;
    Landmarks landmarks_;
    Company company_;
    Plan plan_ = Plan::other;
    Stance stance_;
    std::vector<std::string> required_;
    std::vector<PartChain> chains_;
    /// The points of each rigid part, once the model has moved from where its selector finds it.
    std::map<std::string, std::vector<std::uint32_t>> moved_parts_;
    bool cut_ = false;
};

}  // namespace sinew
