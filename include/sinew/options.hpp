// The options that several jobs share. Later versions add members, so set them by name and not by position.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sinew/delivery.hpp"
#include "sinew/diagnosis.hpp"

namespace sinew {

class CardLink;

enum class BackendChoice {
    automatic,  ///< A GPU where a trial on this machine found that it agrees and is faster; otherwise the CPU.
    cpu,
    cuda,  ///< Fails with `ErrorKind::backend` where it cannot start. After a GPU fault, the CPU reruns the job.
};

struct Progress {
    std::string stage;   ///< The stage that begins now, named as in `Report::stages`.
    float fraction = 0;  ///< A rough share of the job that is done. It rises from 0, and stays below 1.
};

/// Where and how a job runs. The thread count never changes a result.
struct RunOptions {
    BackendChoice backend = BackendChoice::automatic;
    int device = 0;   ///< Which GPU, in CUDA's numbering.
    int threads = 0;  ///< At most this many; 0 means every core.

    /// A hint that this process runs many jobs, so that `BackendChoice::automatic` may start a GPU for a small one.
    bool many_jobs = false;

    /// Called as each stage begins, never twice at once. Return false to stop the job with `ErrorKind::cancelled`.
    std::function<bool(const Progress&)> on_progress;

    /// For the workers of `batch` and `serve`: the way to the process that owns their GPU, in place of `device`.
    CardLink* shared_card = nullptr;
};

/// The files of a job, beyond its input and its output.
struct FileOptions {
    std::vector<std::filesystem::path> texture_folders;  ///< Searched for textures that are not beside the model.
    std::filesystem::path report;                        ///< If not empty, the report is written here as JSON.
};

/// What is known of the body beforehand. Whatever is left empty is found from its shape.
struct BodyOptions {
    /// "biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic", "other" for no template, or
    /// "mechanical" for rigid parts.
    std::string plan;
    std::string up, forward;      ///< An axis of the world, such as "+y" or "-z".
    std::optional<int> fingers;   ///< On each hand, the thumb included: 0 to 5.
    std::filesystem::path model;  ///< An anatomy network that tools/train wrote, in place of the built-in one.
};

/// A part of the model that moves as one piece.
struct RigidPart {
    std::string part;   ///< A node, mesh or material name, a shell or a region, as docs/methods.md describes.
    std::string joint;  ///< If empty, each connected piece of the part goes to the joint that holds most of it.
};

/// What goes with the pose tests. docs/testing.md lists the symptoms and the repairs.
struct ProofOptions {
    Thresholds thresholds;             ///< Symptoms that are left out keep their defaults.
    std::vector<std::string> repairs;  ///< Those that docs/testing.md lists, such as "weights" and "twist".
    std::filesystem::path preview;     ///< If not empty, the poses are drawn in this PNG.
    bool test_clip = false;            ///< Add the clip "range_of_motion" to the output.
};

struct WeightOptions {
    std::string method = "auto";    ///< How the weights are made.
    std::optional<int> influences;  ///< The most joints on a vertex, from 1 to 8. Unset, the profile's or else 4.
    std::map<std::string, double> parameters;  ///< The method's own, by name. Those left out keep their defaults.
    std::vector<RigidPart> rigid;              ///< Of two that overlap, the later wins.
    std::string quality = "default";           ///< Or "best", which takes longer.

    [[nodiscard]] int most_influences() const { return influences.value_or(4); }
};

}  // namespace sinew
