#include "io/gltf/skin/skin_audit.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <map>

#include "io/gltf/accessors.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/naming_file.hpp"
#include "kernels/parallel.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

using FlawKind = SkinFlaw::Kind;
using FlawTable = std::map<std::pair<FlawKind, int>, SkinFlaw>;

void count_flaw(FlawTable& flaws, FlawKind kind, int joint, float amount, std::size_t point) {
    SkinFlaw& flaw = flaws.try_emplace({kind, joint}, SkinFlaw{kind, joint, 0, amount, point}).first->second;
    ++flaw.count;
    if (amount > flaw.amount) std::tie(flaw.amount, flaw.point) = std::pair(amount, point);
}

constexpr float sum_rounding = 1e-3F;

/// A quick pass for the usual skin, in place and on every thread: four floats and four small indices a vertex.
bool is_plainly_sound(const Document& document, const Json& attributes, std::size_t joints, int influences) {
    const int slot_set = index_member(attributes, "JOINTS_0"), value_set = index_member(attributes, "WEIGHTS_0");
    if (slot_set < 0 || value_set < 0 || attributes.contains("JOINTS_1")) return false;
    const Layout slots = layout_of(document, slot_set), values = layout_of(document, value_set);
    const auto is_sparse = [&](int accessor) { return list(document.json, "accessors")[accessor].contains("sparse"); };
    if (slots.component != Component::u8 || values.component != Component::f32 || slots.view < 0 || values.view < 0 ||
        is_sparse(slot_set) || is_sparse(value_set)) {
        return false;
    }
    const char* const slot_bytes = document.views[slots.view].data.data() + slots.offset;
    const char* const value_bytes = document.views[values.view].data.data() + values.offset;
    std::atomic<bool> sound = true;
    parallel_ranges(values.count, 16384, [&](std::size_t begin, std::size_t end) {
        int flaws = 0;
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            std::array<float, 4> row;
            std::memcpy(row.data(), value_bytes + vertex * values.stride, sizeof row);
            int used = 0;
            for (std::size_t k = 0; k < row.size(); ++k) {
                used += row[k] > 0;
                flaws |= row[k] < 0;
                flaws |= static_cast<std::uint8_t>(slot_bytes[vertex * slots.stride + k]) >= joints;
            }
            flaws |= used > influences;
            flaws |= !(std::abs(row[0] + row[1] + row[2] + row[3] - 1) <= sum_rounding);
        }
        if (flaws != 0) sound = false;
    });
    return sound;
}

void audit_vertices(const Document& document, const Json& primitive, std::span<const int> joints, std::size_t first,
                    int influences, FlawTable& flaws) {
    if (is_plainly_sound(document, member(primitive, "attributes"), joints.size(), influences)) return;
    const Influences stored = raw_influences(document, primitive);
    for (std::size_t vertex = 0, count = vertex_count(document, primitive); vertex < count; ++vertex) {
        float sum = 0, most = 0, least = 0;
        int used = 0, holder = -1;
        bool missing = false;
        for (std::size_t at = vertex * stored.slots; at < (vertex + 1) * stored.slots; ++at) {
            const float weight = std::isfinite(stored.weights[at]) ? stored.weights[at] : -1;
            least = std::min(least, weight);
            if (weight <= 0) continue;
            sum += weight;
            ++used;
            if (stored.joints[at] >= joints.size()) {
                missing = true;
            } else if (weight > most) {
                std::tie(most, holder) = std::pair(weight, joints[stored.joints[at]]);
            }
        }
        const float miss = std::min(std::max(std::abs(sum - 1), -least), 1e6F);
        if (missing) count_flaw(flaws, FlawKind::missing_joint, -1, 0, first + vertex);
        if (used == 0) count_flaw(flaws, FlawKind::unweighted, -1, 0, first + vertex);
        if (used > 0 && miss > sum_rounding) count_flaw(flaws, FlawKind::unnormalised, holder, miss, first + vertex);
        if (used > influences)
            count_flaw(flaws, FlawKind::too_many_influences, holder, static_cast<float>(used), first + vertex);
    }
}

/// A skin that is not in its bind pose.
struct UnboundSkin {
    std::vector<int> nodes, joints;
    std::vector<NodeMatrix> inverse_binds;
    const SkinPose& pose;
};

/// A joint is misordered if, with another's bind matrix, it would do to the mesh what most joints do.
bool audit_order(const Scene& scene, const UnboundSkin& skin, FlawTable& flaws) {
    constexpr std::size_t most_tried = 16, most_compared = 1024;
    const std::vector<NodeMatrix>& does = skin.pose.joints;
    const auto agree = [&](const NodeMatrix& a, const NodeMatrix& b) { return nearly_equal(a, b, skin.pose.size); };
    const auto support = [&](const NodeMatrix& usual) {
        return std::ranges::count_if(does, [&](const NodeMatrix& matrix) { return agree(usual, matrix); });
    };
    NodeMatrix usual;
    for (std::size_t k = 0; k < std::min(does.size(), most_tried); ++k) {
        if (support(does[k]) > std::max<std::ptrdiff_t>(support(usual), 1)) usual = does[k];
    }
    std::vector<std::size_t> odd;
    for (std::size_t k = 0; k < does.size() && odd.size() < most_compared; ++k) {
        if (!agree(usual, does[k])) odd.push_back(k);
    }
    bool found = false;
    for (const std::size_t k : odd) {
        const NodeMatrix& world = scene.hierarchy.world[skin.nodes[k]];
        if (std::ranges::none_of(odd,
                                 [&](std::size_t other) { return agree(usual, world * skin.inverse_binds[other]); })) {
            continue;
        }
        count_flaw(flaws, FlawKind::misordered, skin.joints[k], 0, 0);
        found = true;
    }
    return found;
}

void audit_rest(const Scene& scene, const UnboundSkin& skin, FlawTable& flaws) {
    const std::vector<int> slot_of = nearest_marked(scene.hierarchy, skin.nodes);
    const auto slot_above = [&](std::size_t slot) {
        const int node = scene.hierarchy.parent[skin.nodes[slot]];
        return node < 0 ? -1 : slot_of[node];
    };
    SkinFlaw rotated{FlawKind::rotated}, displaced{FlawKind::displaced};
    for (std::size_t k = 0; k < skin.nodes.size(); ++k) {
        const int above = slot_above(k);
        if (above < 0) continue;
        const NodeMatrix &own = skin.pose.joints[k], &carried = skin.pose.joints[above];
        if (nearly_equal(own, carried, skin.pose.size)) continue;
        const Vec3 pivot = inverse(skin.inverse_binds[k]).point({});
        const float bone = distance(pivot, inverse(skin.inverse_binds[above]).point({}));
        const float slide = distance(own.point(pivot), carried.point(pivot));
        float swing = 0;
        for (const Vec3 arm : {Vec3{bone, 0, 0}, Vec3{0, bone, 0}, Vec3{0, 0, bone}}) {
            swing = std::max(swing, distance(own.vector(arm), carried.vector(arm)));
        }
        // Hips and IK targets hang on the root, and slide in any pose.
        const bool broken = slide > swing && slot_above(above) >= 0;
        SkinFlaw& flaw = broken ? displaced : rotated;
        ++flaw.count;
        const float amount = std::min(std::max(slide, swing), 1e30F);
        if (amount > flaw.amount) std::tie(flaw.amount, flaw.joint) = std::pair(amount, skin.joints[k]);
    }
    for (const SkinFlaw& flaw : {rotated, displaced}) {
        if (flaw.joint >= 0) flaws.try_emplace({flaw.kind, flaw.joint}, flaw);
    }
}

}  // namespace

std::vector<SkinFlaw> audit_skin(Context& context, const Asset& asset, int influences) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        std::vector<UnboundSkin> skins;
        for (const Json& stored : list(scene.document.json, "skins")) {
            UnboundSkin& skin = skins.emplace_back(UnboundSkin{.pose = scene.poses[skins.size()]});
            skin.nodes = list(stored, "joints").get<std::vector<int>>();
            for (const int node : skin.nodes) skin.joints.push_back(scene.holders[node]);
            if (!skin.pose.bound) skin.inverse_binds = read_inverse_binds(scene.document, stored);
        }
        FlawTable flaws;
        std::vector<bool> audited(skins.size());
        std::size_t first = 0;
        for (const Placement& placement : scene.placements) {
            for (const int index : placement.primitives) {
                const Json& primitive = scene.primitive(placement, index);
                if (placement.skin >= 0) {
                    audit_vertices(scene.document, primitive, skins[placement.skin].joints, first, influences, flaws);
                }
                first += vertex_count(scene.document, primitive);
            }
            if (placement.skin < 0 || audited[placement.skin] || scene.poses[placement.skin].bound) continue;
            audited[placement.skin] = true;
            if (!audit_order(scene, skins[placement.skin], flaws)) audit_rest(scene, skins[placement.skin], flaws);
        }
        std::vector<SkinFlaw> found;
        for (const auto& entry : flaws) found.push_back(entry.second);
        return found;
    });
}

}  // namespace sinew
