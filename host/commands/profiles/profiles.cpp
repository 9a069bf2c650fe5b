// The table of export profiles.
#include "commands/profiles/delivery.hpp"
#include "commands/profiles/rigid_profiles.hpp"
#include "commands/profiles/skinned_profiles.hpp"

namespace sinew {
namespace {

Asset unchanged(Context& /*context*/, const Asset& asset, const Delivery& /*delivery*/, Report& /*report*/) {
    return asset;
}

}  // namespace

std::span<const Profile> export_profiles() {
    static const std::vector<Profile> profiles = {
        {"game", {".glb", ".gltf", ".fbx"}, finish_for_game, budget_for_game},
        {"film", {".fbx", ".usd", ".usda", ".usdz", ".glb", ".gltf"}, unchanged, budget_for_film},
        {"web", {".glb", ".usdz"}, finish_for_web, budget_for_web},
        {"avatar", {".vrm"}, finish_for_avatar, budget_for_avatar},
        {"mechanism", {".glb", ".gltf", ".fbx", ".usd", ".usda", ".usdz", ".obj"}, finish_for_mechanism},
        {"print", {".stl", ".3mf"}, finish_for_print},
        {"print-articulated", {".3mf", ".stl"}, finish_for_print},
    };
    return profiles;
}

}  // namespace sinew
