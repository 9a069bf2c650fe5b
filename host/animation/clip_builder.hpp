// Making the clips that `animate`, `pose` and `rig --clips` add to a model.
#pragma once

#include <map>
#include <set>

#include "animation/motion_files.hpp"
#include "animation/retarget/bind_pose.hpp"
#include "animation/retarget/retarget.hpp"
#include "io/model.hpp"
#include "sinew/animate.hpp"

namespace sinew {

/// Owns a skinned model in its bind pose, and the clips that have been made for it.
class ClipBuilder {
public:
    /// `height` is that which the model will be given, in metres, or 0 if it keeps its size.
    ClipBuilder(Context& context, const Model& model, const ClipOptions& options, double height = 0);

    [[nodiscard]] const Rig& rig() const { return rig_; }
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] std::vector<std::string> one_shots() const;

    /// The names of the clips that suit the body.
    [[nodiscard]] std::vector<std::string> fitting_clips() const;

    /// Adds one of those, or one of the clips of the rig's plan; or all of those, for "game".
    void generate(const std::string& name);

    /// Adds the clips of `source`, which was read from the context's file.
    void retarget(const Asset& source);

    /// Adds the clip that a pose file states.
    void pose(const std::filesystem::path& file);

    /// The model with the new clips. Refuses a take that no source had.
    Asset finish();

private:
    void check_matches(const Rig& source, std::span<const animation::JointMatch> matches);
    void generate_one(const std::string& name);
    void add(const std::string& name, animation::PoseSequence sequence);
    void bake(const std::string& name, std::span<const float> times, std::span<const Affine> matrices);

    Context& context_;
    Asset asset_;
    animation::BindPose bind_pose_;
    ClipOptions options_;
    animation::Timing timing_;
    float pace_ = 1;  ///< How much longer than a person's its generated clips are.
    Rig rig_;
    animation::NormalizedRig body_;
    std::map<std::string, std::string> roles_;
    std::vector<Clip> clips_;
    std::vector<std::string> offered_;  ///< The names of the sources' clips.
    std::set<std::string> bones_;       ///< Of all the sources.
};

}  // namespace sinew
