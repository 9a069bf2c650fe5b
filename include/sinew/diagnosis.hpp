// What the pose tests found, and what the repairs did. docs/testing.md defines each measure and symptom.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

enum class Verdict { pass, warn, fail };

/// The values of a symptom's measure above which it warns and fails. Infinity means never.
struct Threshold {
    float warn = 0, fail = 0;
};

/// By symptom.
using Thresholds = std::map<std::string, Threshold>;

struct RigFinding {
    Verdict severity = Verdict::warn;
    std::string symptom;  ///< Such as "collapse" or "weight_bleeding".
    std::string joint;    ///< The name of the joint at fault. Empty if the file names none.
    Vec3 position;        ///< Where it shows, in the world at rest.
    std::string pose;     ///< The named pose, or "sweep", that shows it most. Empty if it needs none.
    float value = 0;      ///< Of the symptom's measure.
    float limit = 0;      ///< The threshold that `value` is above.
    std::string description, cause, remedy;  ///< Whole sentences.
    std::optional<Quat> turn;                ///< Of the joint alone, that shows it: about the world's axes, from rest.
    std::optional<float> setting;            ///< Likewise for a mechanism's joint, in the units of its range.
};

/// The worst that turning one joint does to the skin.
struct JointMeasures {
    std::string joint;
    float volume_lost = 0;         ///< In a bend, as a share of the limb's volume within a diameter of the joint.
    float twist_volume_lost = 0;   ///< Likewise in a twist.
    float stretch = 1;             ///< The ratio of edge lengths that a twentieth of the skin it deforms goes above.
    float squash = 1;              ///< Likewise, below.
    std::size_t flipped = 0;       ///< Triangles that turn inside out.
    std::size_t intersecting = 0;  ///< Triangles that cut others which they did not cut at rest.
    float far_skin = 0;            ///< The share of all the skin that it moves from afar.
};

/// What one named pose does to the whole skin.
struct PoseMeasures {
    std::string pose;
    float strain = 0;               ///< The mean change of edge length, over the length.
    float stretch = 1, squash = 1;  ///< The greatest and least ratio of an edge's length.
    std::size_t flipped = 0, intersecting = 0;
};

struct Diagnosis {
    Verdict verdict = Verdict::pass;  ///< The worst of the findings.
    /// Whether it ran on the whole mesh, with sweeps and self-intersection, or on a coarse one without them.
    bool full = false;
    std::vector<RigFinding> findings;  ///< The worst first.
    std::vector<JointMeasures> joints;
    std::vector<PoseMeasures> poses;
    /// What linear skinning does to artists' rigs too. Their severity is `pass`, and they have no say in the verdict.
    std::vector<RigFinding> notes;
    /// The probability that the skeleton is the right one for the body. A mechanism has none.
    std::optional<float> confidence;
    std::map<std::string, float> anatomy;  ///< The measures from which `confidence` is computed.
};

/// What one repair did at one joint.
struct RepairOutcome {
    std::string repair, joint;
    std::string measure;  ///< What `before` and `after` are values of.
    float before = 0, after = 0;
};

}  // namespace sinew
