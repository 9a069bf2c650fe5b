// The table of export profiles.
#include "delivery.hpp"

namespace sinew {
namespace {

Asset unchanged(Context& /*context*/, const Asset& asset, const Delivery& /*delivery*/, Report& /*report*/) {
    return asset;
}

}  // namespace

std::span<const Profile> export_profiles() {
    static const std::vector<Profile> profiles = {
        {"film", {".glb", ".gltf"}, unchanged},
    };
    return profiles;
}

}  // namespace sinew
