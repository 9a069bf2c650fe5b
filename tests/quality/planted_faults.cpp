#include "tests/quality/planted_faults.hpp"

#include "core/rotation.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/gltf/hierarchy.hpp"
#include "tests/quality/fault_sites.hpp"

namespace sinew::test {
namespace {

/// Calls `edit(joints, weights)` on eight slots for the stored skin data of a vertex on the joint.
template <typename Edit>
Planting edit_vertex(Site& site, const Edit& edit) {
    const int welded = site.own_point();
    if (welded < 0) return {};
    const std::size_t point = std::ranges::find(site.model.welded, welded) - site.model.welded.begin();
    const Piece& piece = *std::ranges::find_if(site.model.mesh.pieces,
                                               [&](const Piece& p) { return point < p.first_point + p.point_count; });
    Document document = *site.model.asset.document;
    Json& json = document.json;
    Json& attributes =
        json["meshes"][json["nodes"][piece.node]["mesh"].get<int>()]["primitives"][piece.primitive]["attributes"];
    if (!attributes.contains("JOINTS_0") || attributes.contains("JOINTS_1")) return {};
    const std::vector<std::uint32_t> stored = read_integers(document, attributes["JOINTS_0"]);
    std::vector<std::uint16_t> joints[2] = {{stored.begin(), stored.end()}, std::vector<std::uint16_t>(stored.size())};
    std::vector<float> weights[2] = {read_floats(document, attributes["WEIGHTS_0"]), std::vector<float>(stored.size())};
    const std::size_t row = 4 * (point - piece.first_point);
    const auto joint_at = [&](int slot) -> std::uint16_t& { return joints[slot / 4][row + slot % 4]; };
    edit(joint_at, [&](int slot) -> float& { return weights[slot / 4][row + slot % 4]; });
    for (int set = 0; set < 2; ++set) {
        const std::string number = std::to_string(set);
        attributes["JOINTS_" + number] =
            add_accessor(document, bytes_of(joints[set]), Component::u16, 4, ViewTarget::vertices);
        attributes["WEIGHTS_" + number] =
            add_accessor(document, bytes_of(weights[set]), Component::f32, 4, ViewTarget::vertices);
    }
    return Asset{std::make_shared<const Document>(std::move(document))};
}

Planting plant_bind_order(Site& site) {
    Document document = *site.model.asset.document;
    const std::vector<int> nodes = joint_nodes(site.context, site.model.asset);
    visit(document.json, "skins/*/joints/*", [&](Json& node) {
        if (node == nodes[site.joint] || node == nodes[site.carrier])
            node = nodes[site.joint] + nodes[site.carrier] - node.get<int>();
    });
    return Asset{std::make_shared<const Document>(std::move(document))};
}

/// Moves the joint by a twentieth of the body, or turns it by 25°, and leaves its bind matrix.
Planting plant_rest_offset(Site& site) {
    Document document = *site.model.asset.document;
    const int node = joint_nodes(site.context, site.model.asset)[site.joint];
    const Hierarchy tree = hierarchy_of(document.json);
    const Quat turn = rotation_about({1, 0, 0}, radians(25));
    const NodeMatrix moved =
        site.generator() % 2 == 0
            ? matrix_of(NodePose{.translation = {0.05 * site.skinned.frame.length, 0, 0}}) * tree.world[node]
            : tree.world[node] * matrix_of(NodePose{.rotation = {turn.x, turn.y, turn.z, turn.w}});
    set_pose(document.json["nodes"][node], pose_of(inverse(tree.world[tree.parent[node]]) * moved));
    return Asset{std::make_shared<const Document>(std::move(document))};
}

constexpr std::pair<const char*, Planting (*)(Site&)> planters[] = {
    {"missing_joint", [](Site& site) { return edit_vertex(site, [](auto joint, auto) { joint(0) = 9999; }); }},
    {"unweighted_vertex",
     [](Site& site) {
         return edit_vertex(site, [](auto, auto weight) {
             for (int k = 0; k < 4; ++k) weight(k) = 0;
         });
     }},
    {"unnormalised_weights",
     [](Site& site) {
         return edit_vertex(site, [](auto, auto weight) {
             for (int k = 0; k < 4; ++k) weight(k) *= 0.8F;
         });
     }},
    {"too_many_influences",
     [](Site& site) {
         return edit_vertex(site, [](auto joint, auto weight) {
             for (int k = 0; k < 4; ++k) {
                 weight(k) *= 0.96F;
                 weight(4 + k) = 0.01F;
                 joint(4 + k) = k;
             }
         });
     }},
    {"bind_order", plant_bind_order},
    {"rest_offset", plant_rest_offset},
    {"open_seam", plant_open_seam},
    {"stray_vertex", [](Site& site) { return give_away(site, 0, 1); }},
    {"rigid_bind", plant_rigid_bind},
    {"weight_bleeding", [](Site& site) { return give_away(site, 0.015F, 0.3F); }},
    {"webbing", plant_webbing},
    {"jitter", plant_jitter},
    {"wrong_pivot", plant_wrong_pivot},
    {"too_few_loops", plant_too_few_loops},
    {"collapse", plant_collapse},
    {"candy_wrapper", plant_candy_wrapper},
};

}  // namespace

std::vector<std::filesystem::path> models_under(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".glb" || entry.path().extension() == ".gltf") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::string> plantable_symptoms() {
    std::vector<std::string> names;
    for (const auto& planter : planters) names.emplace_back(planter.first);
    return names;
}

std::optional<PlantedFault> plant_fault(Context& context, const RigTestResult& good, const std::string& symptom,
                                        unsigned seed) {
    constexpr float thinnest = 0.013F;  // In body lengths: a wrist, but not a finger.
    if (!good.model) return std::nullopt;
    const SkinnedSurface& skinned = good.model->skinned;
    const auto name = [&](int joint) { return skinned.rig.skeleton.joints[joint].name; };
    std::mt19937 generator(seed);
    std::vector<int> joints = skinned.rig.order;
    for (std::size_t k = joints.size(); k > 1; --k) std::swap(joints[k - 1], joints[generator() % k]);
    for (const int joint : joints) {
        const Fold& fold = good.metrics.joints[joint].fold;
        const int carrier = skinned.rig.skeleton.joints[joint].parent;
        if (!fold.ring || fold.radius < thinnest || carrier < 0 || skinned.rig.role(joint).empty()) continue;
        if (std::ranges::count(good.diagnosis.findings, name(joint), &RigFinding::joint) > 0) continue;
        Site site{context, *good.model, skinned, good.metrics, generator, joint, carrier, fold.radius};
        const Planting planted =
            std::ranges::find(planters, symptom, [](auto& row) { return row.first; })->second(site);
        if (!planted) continue;
        PlantedFault fault{*planted, {name(site.joint)}};
        if (site.partner >= 0) fault.joints.push_back(name(site.partner));
        if (!shows(good.diagnosis, symptom, fault.joints)) return fault;
    }
    return std::nullopt;
}

const RigFinding* finding_at(const std::vector<RigFinding>& findings, const std::string& symptom,
                             const std::vector<std::string>& joints) {
    const auto found = std::ranges::find_if(findings, [&](const RigFinding& finding) {
        return finding.symptom == symptom && std::ranges::count(joints, finding.joint) > 0;
    });
    return found == findings.end() ? nullptr : &*found;
}

bool shows(const Diagnosis& diagnosis, const std::string& symptom, const std::vector<std::string>& joints) {
    return finding_at(diagnosis.findings, symptom, joints) != nullptr;
}

}  // namespace sinew::test
