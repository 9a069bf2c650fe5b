#include "quality/pose_test/thresholds.hpp"

#include <algorithm>
#include <limits>

namespace sinew {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();

struct SymptomRow {
    const char* name;
    Threshold preset;
    const char *cause, *remedy;
    /// Above this, a value that does not warn is a note. `sinew-calibrate` shows what artists' rigs reach.
    float note = never;
};

constexpr const char* restate = "Give the right --plan, --up or --forward, or place markers with --landmarks.";
constexpr const char* move_joints = "Move the joints with --landmarks, or in \"sinew view\".";

constexpr SymptomRow symptom_rows[] = {
    {"low_confidence", {1.0F / 3, never}, "Rigs with these doubts are often wrong.", restate},
    {"wrong_plan", {1, 1.7F}, "The skeleton is of another kind of body.", restate},
    {"wrong_facing", {1, 3}, "The skeleton's front is not the body's.", restate},
    {"not_upright", {1, 3}, "The skeleton's top is not the body's.", restate},
    {"missing_limb", {0, 1}, "The limb was not found, or its bones were deleted.", "Add it with --landmarks."},
    {"boneless_part", {0.4F, never}, "A limb was missed, or its bones lie elsewhere.", "Add it with --landmarks."},
    {"misplaced_limb", {0.08F, never}, "The bones follow something else, such as a held thing.", move_joints},
    {"unpaired_limbs", {0.7F, never}, "One limb of a pair was cut short or carried too far.", move_joints},
    {"odd_proportions", {1.1F, never}, "An elbow or a knee is far from the middle of its limb.", move_joints},
    {"joint_outside", {0.05F, 0.15F}, "The joint was misplaced, or the mesh was moved.", move_joints},
    {"off_the_floor", {0.2F, never}, "The body is upside down, or its legs are not the true ones.", restate},
    {"idle_limb", {0.6F, never}, "The bones are not in the limb, or were not bound.", move_joints},
    {"foreign_skin", {0.6F, never}, "The limb's bones lie elsewhere, or its weights are another's.", move_joints},
    {"missing_joint",
     {0, 0},
     "Bones were deleted after the skin was bound.",
     "Bind the mesh again, and export it with all its bones."},
    {"unweighted_vertex",
     {0, 0},
     "The weight solve missed them, or they were added after it.",
     "Run \"sinew bind\", or paint them."},
    {"unnormalised_weights",
     {0.01F, 0.05F},
     "Weights were painted or cut without being normalised.",
     "Run with --repair weights, or normalise all weights."},
    {"too_many_influences",
     {0, never},
     "The exporter kept every weight. An engine drops the weakest.",
     "Run with --repair weights, or raise --influences if your engine takes more."},
    {"bind_order",
     {0, 0},
     "The skin's joints were reordered, and its bind matrices were not.",
     "Export the model again from its source."},
    {"rest_offset",
     {0.005F, 0.02F},
     "The skeleton was posed or edited after the skin was bound.",
     "Export in the rest pose, or apply this pose as the rest pose."},
    {"open_seam",
     {0.05F, 0.3F},
     "Vertices that are split for UVs or normals were weighted apart.",
     "Run with --repair weights, or weld the seam before painting."},
    {"stray_vertex",
     {0, 0},
     "A stray click gave it to the wrong joint.",
     "Run with --repair weights, or smooth that vertex's weights."},
    {"rigid_bind",
     {0.04F, 0.3F},
     "The mesh was parented to one bone, or the weight solve failed.",
     "Run \"sinew bind\" to weight it, or \"sinew rig --replace\" for a new skeleton."},
    {"weight_bleeding",
     {0.004F, 0.015F},
     "Weights were spread through the air, from a limb that rests close by, or by a stray stroke.",
     "Run with --repair weights, or erase that joint's weight there.",
     0.002F},
    {"webbing",
     {0.085F, never},
     "Limbs are fused in the mesh, or cloth spans them.",
     "Cut the limbs apart, or model them with a gap. Give cloth bones of its own.",
     0.05F},
    {"jitter",
     {0.0025F, 0.05F},
     "The weights are noisy from vertex to vertex.",
     "Run with --repair weights, or smooth them."},
    {"wrong_pivot",
     {1.1F, 2},
     "The joint was placed off the limb's centre, or moved after binding.",
     "Move the joint to where the skin folds, and bind again.",
     0.75F},
    {"too_few_loops",
     {3.4F, never},
     "The mesh has no edge loops close to the joint.",
     "Run with --repair loops, or add a loop on each side of the joint.",
     2.5F},
    {"collapse",
     {0.255F, 0.6F},
     "The weights blend over too long a stretch, and blended skin shrinks.",
     "Run with --repair weights, helpers or correctives.",
     0.18F},
    {"candy_wrapper",
     {0.45F, 0.7F},
     "One joint takes the whole twist, and its weights blend along the limb.",
     "Run with --repair twist.",
     0.3F},
    {"overstretch",
     {8, never},
     "The weights change too abruptly.",
     "Run with --repair weights, or smooth them across the joint."},
    {"flipped_triangles",
     {0.25F, never},
     "The inside of the bend folds over itself.",
     "Run with --repair helpers, or move the joint toward the inside of the bend."},
    {"self_intersection",
     {0.19F, never},
     "The body is too bulky for the joint's range, or layers of it are weighted apart.",
     "Limit the joint's range, or give the layers the same weights.",
     0.15F},
    {"parts_collide",
     {0.015F, 0.05F},
     "The joint's range is too great, or its pivot or axis is wrong.",
     "Correct it in a brief, or leave its range out to have it measured."},
    {"parts_separate",
     {0.02F, 0.05F},
     "The pivot is not where the part is held, or the range is too great.",
     "Correct the joint in a brief."},
};

}  // namespace

std::vector<std::string> symptom_names() {
    std::vector<std::string> names;
    for (const SymptomRow& row : symptom_rows) names.emplace_back(row.name);
    return names;
}

Thresholds complete_thresholds(Thresholds given) {
    for (const SymptomRow& row : symptom_rows) given.try_emplace(row.name, row.preset);
    return given;
}

std::optional<RigFinding> threshold_finding(const Thresholds& thresholds, const std::string& symptom, float value) {
    const Threshold& limit = thresholds.at(symptom);
    const bool fails = value > limit.fail;
    const SymptomRow& row = *std::ranges::find(symptom_rows, symptom, &SymptomRow::name);
    const bool warns = value > limit.warn;
    if (!fails && !warns && !(value > row.note)) return std::nullopt;
    return RigFinding{.severity = fails ? Verdict::fail : (warns ? Verdict::warn : Verdict::pass),
                      .symptom = symptom,
                      .value = value,
                      .limit = fails ? limit.fail : (warns ? limit.warn : row.note),
                      .cause = row.cause,
                      .remedy = row.remedy};
}

void set_verdict(Diagnosis& diagnosis) {
    std::ranges::stable_sort(diagnosis.findings, std::greater{}, &RigFinding::severity);
    const auto notes = std::ranges::find(diagnosis.findings, Verdict::pass, &RigFinding::severity);
    std::move(notes, diagnosis.findings.end(), std::back_inserter(diagnosis.notes));
    diagnosis.findings.erase(notes, diagnosis.findings.end());
    diagnosis.verdict = diagnosis.findings.empty() ? Verdict::pass : diagnosis.findings.front().severity;
}

}  // namespace sinew
