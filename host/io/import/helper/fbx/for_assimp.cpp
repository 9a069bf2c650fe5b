// Assimp reads an FBX file's meshes and materials well. It misreads transforms and curves, knows bones only by name,
// gives every instance the first one's materials, and fails on the one-byte numbers that come with audio. So it
// gets a file of its own, in the original's spelling, so that the arrays and images can be copied as they are.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "io/encodings.hpp"
#include "io/import/helper/fbx/scene.hpp"

namespace sinew::fbx {
namespace {

class RecordWriter {
public:
    using Values = std::vector<std::string_view>;

    explicit RecordWriter(bool binary) : binary_(binary) {
        if (binary) file_ = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + raw_bytes(std::uint32_t{7500});
    }

    [[nodiscard]] std::string id(std::int64_t number) const {
        return binary_ ? 'L' + raw_bytes(number) : std::to_string(number);
    }
    [[nodiscard]] std::string text(std::string_view words) const {
        return binary_ ? 'S' + raw_bytes<std::uint32_t>(words.size()).append(words) : fmt::format("\"{}\"", words);
    }
    [[nodiscard]] std::string integer(std::int32_t number) const {
        return binary_ ? 'I' + raw_bytes(number) : std::to_string(number);
    }

    /// `add_children` writes what lies inside the record.
    void add(std::string_view name, const Values& values, const std::function<void()>& add_children = {}) {
        if (!binary_) {
            fmt::format_to(std::back_inserter(file_), "{}: {}{}\n", name, fmt::join(values, ","),
                           add_children ? " {" : "");
            if (add_children) add_children();
            if (add_children) file_ += "}\n";
            return;
        }
        const std::size_t start = file_.size();
        file_.append(header_size - 1, '\0').append(1, static_cast<char>(name.size())).append(name);
        for (const std::string_view value : values) file_ += value;
        const std::uint64_t values_size = file_.size() - start - header_size - name.size();
        if (add_children) add_children();
        if (add_children) file_.append(header_size, '\0');
        const std::string header = raw_bytes(std::array<std::uint64_t, 3>{file_.size(), values.size(), values_size});
        file_.replace(start, header.size(), header);
    }

    void copy(const Record& record) {
        std::function<void()> add_children;
        if (!record.children.empty()) add_children = [&] { copy_children(record); };
        // Text is not taken apart, since an array's numbers are values each.
        const Values values = binary_ ? record.values() : Values{record.data};
        const auto stops_assimp = [&](std::string_view value) {
            return binary_ && (value[0] == 'Z' || value[0] == 'B');
        };
        if (!record.name.empty() && std::ranges::none_of(values, stops_assimp)) add(record.name, values, add_children);
    }
    void copy_children(const Record& record) {
        for (const Record& child : record.children) copy(child);
    }

    template <typename Number>
    void add_array(std::string_view name, const std::vector<Number>& numbers) {
        const auto count = static_cast<std::uint32_t>(numbers.size());
        if (!binary_) {
            add(name, {fmt::format("*{}", count)}, [&] { add("a", {fmt::to_string(fmt::join(numbers, ","))}); });
            return;
        }
        const std::uint32_t size = count * sizeof(Number);
        std::string value = (std::is_integral_v<Number> ? 'i' : 'd') + raw_bytes(std::array{count, 0U, size});
        add(name, {value.append(reinterpret_cast<const char*>(numbers.data()), size)});
    }

    Bytes finish() { return bytes_of(std::move(binary_ ? file_.append(header_size, '\0') : file_)); }

private:
    static constexpr std::size_t header_size = 25;
    bool binary_;
    std::string file_;
};

class MeshWriter {
public:
    explicit MeshWriter(const File& file) : file_(file), out_(file.top.binary) {}

    Bytes write(const NodeTree& tree) {
        out_.add("FBXHeaderExtension", {}, [&] { out_.add("FBXVersion", {out_.integer(7400)}); });
        out_.copy(file_.top.child("Definitions"));
        out_.add("Objects", {}, [&] {
            add_materials();
            for (const NodeMesh& mesh : tree.meshes) add_mesh(mesh);
        });
        out_.add("Connections", {}, [&] {
            for (const auto& [source, destination, property] : links_) {
                const std::array words{out_.text(property.empty() ? "OO" : "OP"), out_.id(source), out_.id(destination),
                                       out_.text(property)};
                out_.add("C", {words.begin(), words.end() - property.empty()});
            }
        });
        return out_.finish();
    }

private:
    struct Link {
        std::int64_t source, destination;
        std::string_view property;
    };

    [[nodiscard]] std::int64_t id_of(const Object* object) const { return object - file_.all.data(); }

    /// A new object, connected to `destination`. Returns its ID.
    std::int64_t add_object(
        const char* kind, const char* subclass, const std::string& name, std::int64_t destination,
        const std::function<void()>& add_children = [] {}) {
        const std::int64_t id = std::ssize(file_.all) + std::ssize(links_);
        const std::string whole = file_.top.binary ? name + '\0' + '\1' + kind : kind + ("::" + name);
        out_.add(kind, {out_.id(id), out_.text(whole), out_.text(subclass)}, add_children);
        links_.push_back({id, destination});
        return id;
    }

    void add_materials() {
        const auto is_kept = [](const Object& object) {
            const std::string_view kind = object.kind;
            return kind == "Material" || kind == "LayeredTexture" || kind == "Texture" || kind == "Video";
        };
        for (const Object& object : file_.all) {
            if (!is_kept(object)) continue;
            const Record& record = *object.record;
            out_.add(object.kind, {out_.id(id_of(&object)), out_.text(record.text(1)), out_.text(object.subclass)},
                     [&] { out_.copy_children(record); });
            for (const auto& [source, property] : object.inputs) {
                if (is_kept(*source)) links_.push_back({id_of(source), id_of(&object), property});
            }
        }
    }

    void add_mesh(const NodeMesh& mesh) {
        const std::int64_t model = add_object("Model", "Mesh", "mesh", 0);
        const std::int64_t geometry =
            add_object("Geometry", "Mesh", "", model, [&] { out_.copy_children(*mesh.geometry->record); });
        for (const Object* material : mesh.materials) links_.push_back({id_of(material), model});
        const std::int64_t skin = add_object("Deformer", "Skin", "", geometry);
        for (const Cluster& cluster : mesh.clusters) {
            if (!cluster.has_weights) continue;
            const std::int64_t id = add_object("Deformer", "Cluster", "", skin, [&] {
                for (const char* name : {"Indexes", "Weights"}) out_.copy(cluster.object->record->child(name));
                for (const char* name : {"Transform", "TransformLink"}) out_.add_array(name, std::vector(16, 0.0));
            });
            add_object("Model", "LimbNode", std::to_string(cluster.joint), id);
        }
        const std::int64_t blend_shape = add_object("Deformer", "BlendShape", "", geometry);
        int target = 0;
        for (const BlendChannel& channel : mesh.channels) {
            for (const Object* shape : channel.shapes) {
                const std::string name = std::to_string(target++);
                add_shape(*shape->record, channel, name,
                          add_object("Deformer", "BlendShapeChannel", name, blend_shape));
            }
        }
    }

    void add_shape(const Record& shape, const BlendChannel& channel, const std::string& name,
                   std::int64_t destination) {
        std::vector<double> offsets = shape.child("Vertices").array(), normals = shape.child("Normals").array();
        // Assimp drops a shape that lacks normals or moves nothing.
        const std::size_t moved = shape.child("Indexes").array().size();
        offsets.resize(3 * std::max<std::size_t>(moved, 1));
        normals.resize(offsets.size());
        // Blender stores a shape key's vertex group where others store the percents of in-betweens.
        const std::vector<double> group = channel.object->record->child("FullWeights").array();
        if (channel.shapes.size() == 1 && moved > 1 && group.size() == moved) {
            for (std::size_t k = 0; k < offsets.size(); ++k) offsets[k] *= group[k / 3] / 100;
        }
        add_object("Geometry", "Shape", name, destination, [&] {
            moved > 0 ? out_.copy(shape.child("Indexes")) : out_.add_array("Indexes", std::vector{0});
            out_.add_array("Vertices", offsets);
            out_.add_array("Normals", normals);
        });
    }

    const File& file_;
    RecordWriter out_;
    std::vector<Link> links_;
};

}  // namespace

Bytes meshes_for_assimp(const File& file, const NodeTree& tree) {
    return MeshWriter(file).write(tree);
}

}  // namespace sinew::fbx
