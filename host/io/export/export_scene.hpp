// An asset as FBX and USD see a scene: polygons on shared points, one bind pose, and clips as sampled poses.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "io/asset.hpp"
#include "io/bytes.hpp"
#include "io/gltf/node_matrix.hpp"

namespace sinew {

struct ExportNode {
    std::string name;  ///< Unique, and never empty.
    int parent = -1;   ///< An earlier node.
    /// Uniform scale is pushed down into the meshes, so only uneven scale or a mirror is left in `scale`.
    NodePose rest;
    NodeMatrix bind;  ///< Its world matrix when skins are as stored. Mostly where it rests.
    bool joint = false;
    bool bone = false;                                            ///< A joint, a node between two, or an end marker.
    bool end_marker = false;                                      ///< It only shows where its parent's bone ends.
    bool hidden = false;                                          ///< Its mesh is not drawn.
    bool animated = false;                                        ///< By any clip.
    int mesh = -1;                                                ///< Never on a bone.
    std::vector<std::pair<std::string, std::string>> properties;  ///< Its extras. What is no text is given as JSON.
};

/// A morph target: the points that it moves, and by how much. There is at least one.
struct ExportShape {
    std::string name;
    float weight = 0;
    std::vector<std::int32_t> points;
    std::vector<Vec3> offsets;
};

/// Faces have corners, a corner shows a vertex, and the vertices on either side of a seam share a point.
struct ExportMesh {
    std::string name;
    int node = -1;
    std::vector<Vec3> points;              ///< In its node's space, which for a skinned mesh is the world.
    std::vector<std::int32_t> face_sizes;  ///< 3 or 4.
    std::vector<std::int32_t> face_slots;  ///< Into `materials`.
    std::vector<std::int32_t> corner_points, corner_vertices;
    std::vector<int> materials;

    // For each vertex, or empty.
    std::vector<Vec3> normals;
    std::vector<std::vector<float>> uv_sets;  ///< Two numbers. V runs up the image.
    std::vector<float> colours;               ///< Linear red, green, blue and alpha.
    bool shows_colours = false;               ///< Whether the colours are meant to be seen, and are not a mask.

    /// `slots` for each point, which is 0 without a skin.
    std::size_t slots = 0;
    std::vector<std::int32_t> joints;  ///< Nodes.
    std::vector<float> weights;
    std::vector<ExportShape> shapes;
};

struct ExportImage {
    std::string name;  ///< A unique file name of letters, digits and underscores, with .png or .jpg.
    Bytes content;
};

struct ExportTexture {
    int image = -1;  ///< -1 if there is no texture.
    std::size_t uv_set = 0;
    std::array<std::size_t, 2> wrap{repeat, repeat};

    static constexpr std::size_t repeat = 10497, clamp = 33071, mirror = 33648;  ///< glTF's codes.
};

/// glTF's metallic-roughness model.
struct ExportMaterial {
    std::string name;
    std::array<float, 4> colour{1, 1, 1, 1};
    std::array<float, 3> emissive{};
    float metallic = 0, roughness = 1, normal_scale = 1, occlusion_strength = 1;
    bool opaque = true, two_sided = false;
    float cutoff = 0;  ///< Above 0 if alpha is a mask.
    ExportTexture colour_map, normal_map, metallic_roughness_map, occlusion_map, emissive_map;
    ExportTexture metallic_map, roughness_map;  ///< See `split_packed_maps`.
};

struct SampledClip {
    std::string name;
    std::vector<double> times;                 ///< Seconds, rising from 0: every frame, and keys that lie between.
    std::vector<std::vector<NodePose>> poses;  ///< For each node: one at each time, or none if it rests throughout.
    std::vector<std::vector<float>> shapes;    ///< For each mesh: times × shapes, or none likewise.
};

struct ExportScene {
    std::vector<ExportNode> nodes;
    std::vector<ExportMesh> meshes;
    std::vector<ExportMaterial> materials;
    std::vector<ExportImage> images;
    std::vector<SampledClip> clips;
    int frame_rate = 30;
    std::string copyright;
};

/// The default scene, with `unit` of its lengths to each of the asset's. What it cannot hold is added to `dropped`.
ExportScene export_scene(Context& context, const Asset& asset, double unit, std::vector<std::string>& dropped);

/// For formats that read no single channel of an image: metalness, roughness and occlusion each get a grey image, with
/// their factors applied.
void split_packed_maps(ExportScene& scene, std::vector<std::string>& dropped);

double srgb_from_linear(double value);

}  // namespace sinew
