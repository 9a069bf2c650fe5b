#include "io/import/helper/three_mf_reader.hpp"

#include <algorithm>

#include "io/encodings.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/node_matrix.hpp"
#include "io/import/helper/three_mf_properties.hpp"
#include "io/io_limits.hpp"

namespace sinew {
namespace {

/// An object that has a mesh, where the build puts it.
struct PlacedObject {
    pugi::xml_node object, settings;
    NodeMatrix matrix;
    int node = 0;
};

/// A value of a slicer's settings for an object, or for one of its parts.
std::string_view slicer_setting(pugi::xml_node settings, const char* key) {
    return settings.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

class ThreeMfReader {
public:
    ThreeMfReader(const Bytes& file, std::vector<std::string>& warnings) : package_(file), warnings_(warnings) {}

    Document read() && {
        const pugi::xml_node start = package_.xml("_rels/.rels").find_child([](pugi::xml_node relationship) {
            return std::string_view(relationship.attribute("Type").value()).ends_with("/3dmodel");
        });
        const pugi::xml_node model = package_.model(start.attribute("Target").as_string("3D/3dmodel.model"));
        const double unit = metres_in(model.attribute("unit").as_string("millimeter"));
        const NodeMatrix y_up{{{{unit, 0, 0}, {0, 0, -unit}, {0, unit, 0}, {0, 0, 0}}}};
        // PrusaSlicer's, or Bambu Studio's and OrcaSlicer's.
        std::map<std::string_view, pugi::xml_node> settings;
        for (const char* part : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
            for (const auto item : package_.xml(part).children("object")) settings[item.attribute("id").value()] = item;
        }
        for (const pugi::xml_node item : child_named(model, "build")) {
            if (local_name(item) == "item") place(item, settings[item.attribute("objectid").value()], y_up, -1, 1);
        }
        for (const PlacedObject& placed : placed_) add_mesh(placed);
        if (!document_.json.contains("meshes")) refuse_without_triangles();
        if (left_out_) warnings_.emplace_back("The slicer's supports, modifiers and negative volumes are left out.");
        Json& asset = document_.json["asset"] = {{"generator", "sinew"}};
        const pugi::xml_node copyright = model.find_child_by_attribute("metadata", "name", "Copyright");
        if (!copyright.text().empty()) asset["copyright"] = as_utf8(copyright.child_value());
        return std::move(document_);
    }

private:
    static double metres_in(const std::string& unit) {
        const std::map<std::string, double> units{{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                                                  {"inch", 0.0254}, {"foot", 0.3048},     {"meter", 1}};
        if (!units.contains(unit)) refuse_damaged(fmt::format("it has the unknown unit \"{}\"", as_utf8(unit)));
        return units.at(unit);
    }

    /// Adds the nodes of a build item or a component.
    void place(pugi::xml_node instance, pugi::xml_node settings, NodeMatrix matrix, int parent, std::size_t depth) {
        const pugi::xml_node object = package_.resource(instance, instance.attribute("objectid").value());
        const std::string_view subtype = settings.attribute("subtype").as_string("normal_part");
        if (std::string_view(object.attribute("type").value()).ends_with("support") || subtype != "normal_part") {
            left_out_ = true;
            return;
        }
        if (const std::vector<double> numbers = numbers_in(instance, "transform"); !numbers.empty()) {
            if (numbers.size() != 12) refuse_damaged("a transform in it does not have 12 numbers");
            NodeMatrix local;
            for (int k = 0; k < 12; ++k) local.columns[k / 3][k % 3] = numbers[k];
            matrix = matrix * local;
        }
        std::string name = as_utf8(slicer_setting(settings, "name"));
        if (name.empty()) name = as_utf8(object.attribute("name").as_string("Object"));
        const int node = append(document_.json, "nodes", {{"name", name}});
        check_limit(node + 1, limit::nodes, "nodes, counting each instance");
        check_limit(depth, limit::node_depth, "levels of nested nodes");
        if (parent >= 0) append(document_.json["nodes"][parent], "children", node);
        if (const pugi::xml_node mesh = child_named(object, "mesh")) {
            const auto size = [&](const char* list) {
                return std::ranges::distance(child_named(mesh, list).children());
            };
            check_limit(triangles_ += size("triangles"), limit::triangles, "triangles");
            check_limit(vertices_ += size("vertices"), limit::vertices, "vertices");
            placed_.push_back({object, settings, matrix, node});
        }
        for (const pugi::xml_node component : child_named(object, "components")) {
            const char* const id = component.attribute("objectid").value();
            place(component, settings.find_child_by_attribute("part", "id", id), matrix, node, depth + 1);
        }
    }

    /// A corner is a vertex in its upper half, and a property in its lower. Each distinct one becomes a vertex.
    Json add_primitive(const std::vector<Vec3>& points, const std::vector<std::uint64_t>& corners, bool mirrored) {
        std::vector<std::uint64_t> distinct = corners;
        std::ranges::sort(distinct);
        distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
        const CornerProperty& first = properties_[static_cast<std::uint32_t>(corners[0])];
        std::vector<float> positions, values;
        for (const std::uint64_t corner : distinct) {
            const Vec3 point = points[corner >> 32];
            positions.insert(positions.end(), {point.x, point.y, point.z});
            std::copy_n(properties_[static_cast<std::uint32_t>(corner)].values.begin(), first.width,
                        std::back_inserter(values));
        }
        const auto vertex = [&](std::size_t k) {
            return static_cast<std::uint32_t>(std::ranges::lower_bound(distinct, corners[k]) - distinct.begin());
        };
        std::vector<Triangle> triangles;
        for (std::size_t k = 0; k < corners.size(); k += 3) {
            triangles.push_back({vertex(k), vertex(k + (mirrored ? 2 : 1)), vertex(k + (mirrored ? 1 : 2))});
        }
        Json primitive{{"indices", add_triangles(document_, std::move(triangles), distinct.size())}};
        Json& attributes = primitive["attributes"];
        attributes["POSITION"] = add_bounded_floats(document_, std::move(positions), 3, ViewTarget::vertices);
        if (first.width > 0) {
            attributes[first.width == 2 ? "TEXCOORD_0" : "COLOR_0"] =
                add_accessor(document_, bytes_of(std::move(values)), Component::f32, first.width, ViewTarget::vertices);
        }
        if (first.material >= 0) primitive["material"] = first.material;
        return primitive;
    }

    void add_mesh(const PlacedObject& placed) {
        const pugi::xml_node mesh = child_named(placed.object, "mesh");
        std::vector<Vec3> points;
        for (const pugi::xml_node vertex : child_named(mesh, "vertices")) {
            const auto along = [&](const char* axis) { return static_cast<float>(number_in(vertex, axis)); };
            points.push_back(placed.matrix.point({along("x"), along("y"), along("z")}));
        }
        // PrusaSlicer keeps an object's modifiers in its mesh, as ranges of triangles.
        const pugi::xml_node list = child_named(mesh, "triangles");
        std::vector<pugi::xml_node> triangles(list.begin(), list.end());
        for (const pugi::xml_node volume : placed.settings.children("volume")) {
            const std::string_view type = slicer_setting(volume, "volume_type");
            if (type.empty() || type == "ModelPart") continue;
            const std::uint32_t last = checked_index(number_in(volume, "lastid"), triangles.size());
            for (auto k = checked_index(number_in(volume, "firstid"), last + 1); k <= last; ++k) triangles[k] = {};
            left_out_ = true;
        }
        std::erase(triangles, pugi::xml_node());
        std::map<int, std::vector<std::uint64_t>> corners;  // Of each material.
        for (const pugi::xml_node triangle : triangles) {
            const std::array<std::uint32_t, 3> properties = properties_.corner_properties(triangle, placed.object);
            std::vector<std::uint64_t>& own = corners[properties_[properties[0]].material];
            for (int k = 0; k < 3; ++k) {
                const double vertex = number_in(triangle, std::array{"v1", "v2", "v3"}[k]);
                own.push_back(std::uint64_t{checked_index(vertex, points.size())} << 32 | properties[k]);
            }
        }
        if (corners.empty()) return;
        Json converted{{"name", document_.json["nodes"][placed.node]["name"]}};
        for (const auto& [material, own] : corners) {
            append(converted, "primitives", add_primitive(points, own, determinant(placed.matrix) < 0));
        }
        const int index = append(document_.json, "meshes", std::move(converted));
        document_.json["nodes"][placed.node]["mesh"] = index;
    }

    ThreeMfPackage package_;
    std::vector<std::string>& warnings_;
    Document document_;
    ThreeMfProperties properties_{package_, document_, warnings_};
    std::vector<PlacedObject> placed_;
    std::size_t triangles_ = 0, vertices_ = 0;
    bool left_out_ = false;
};

}  // namespace

Document read_three_mf(const Bytes& file, std::vector<std::string>& warnings) {
    return ThreeMfReader(file, warnings).read();
}

}  // namespace sinew
