#pragma once

#include "io/gltf/lenient_json.hpp"
#include "io/gltf/skin/old_skin.hpp"
#include "sinew/geometry.hpp"

namespace sinew {

/// VRM 1.0 writes a vector as an array. VRM 0 writes an object, in Unity's axes, where Z is reversed.
inline Vec3 vrm_vector(const Json& value, Vec3 otherwise = {}) {
    if (value.is_array() && value.size() == 3)
        return {number_or(value[0], 0), number_or(value[1], 0), number_or(value[2], 0)};
    if (!value.is_object()) return otherwise;
    return {number_or(member(value, "x"), 0), number_or(member(value, "y"), 0), -number_or(member(value, "z"), 0)};
}

inline Json vrm_vector_json(Vec3 v, int version = 1) {
    return version == 1 ? Json::array({v.x, v.y, v.z}) : Json{{"x", v.x}, {"y", v.y}, {"z", -v.z}};
}

/// Adds the node that VRM 1.0 needs at the end of a spring's last bone, to know which way that points.
inline int add_spring_tail(Json& json, int node, Vec3 offset) {
    const int tail =
        append(json, "nodes", {{"name", node_name(json, node) + "_end"}, {"translation", vrm_vector_json(offset)}});
    append(json["nodes"][node], "children", tail);
    return tail;
}

}  // namespace sinew
