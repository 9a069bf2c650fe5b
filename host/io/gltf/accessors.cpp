#include "io/gltf/accessors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "io/refusal.hpp"

namespace sinew {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is read and written in place");
static_assert(sizeof(Vec3) == 3 * sizeof(float), "points are read in place");

struct Shape {
    std::string_view name;
    std::size_t rows, columns;
};
constexpr Shape shapes[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
                            {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

Component component_of(const Json& object) {
    const std::size_t code = size_member(object, "componentType");
    if (code < 5120 || code > 5126 || code == 5124) refuse_damaged(fmt::format("{} is no glTF component type", code));
    return static_cast<Component>(code);
}

std::size_t size_of(Component component) {
    return component <= Component::u8 ? 1 : (component <= Component::u16 ? 2 : 4);
}

struct SparseLayout {
    Layout indices, values;
};

SparseLayout sparse_layout(const Json& sparse, const Layout& dense) {
    const auto packed = [&](Layout layout, const Json& part) {
        layout.count = size_member(sparse, "count");
        layout.view = index_member(part, "bufferView");
        layout.offset = size_member(part, "byteOffset");
        layout.stride = layout.element_size;
        return layout;
    };
    const Component component = component_of(member(sparse, "indices"));
    const std::size_t size = size_of(component);
    const Layout indices{.component = component, .width = 1, .component_size = size, .element_size = size};
    return {packed(indices, member(sparse, "indices")), packed(dense, member(sparse, "values"))};
}

template <typename Stored, typename Value>
void convert_elements(const char* source, const Layout& layout, Value* values) {
    if (std::is_same_v<Stored, Value> && layout.stride == layout.width * sizeof(Value)) {
        std::memcpy(values, source, layout.count * layout.stride);
        return;
    }
    for (std::size_t element = 0; element < layout.count; ++element, source += layout.stride) {
        for (std::size_t k = 0; k < layout.width; ++k) {
            Stored stored;
            std::memcpy(&stored, source + k * sizeof stored, sizeof stored);
            auto value = static_cast<Value>(+stored);
            if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Value>) {
                constexpr auto full = static_cast<float>(std::numeric_limits<Stored>::max());
                if (layout.normalized) value = std::max(value / full, -1.0F);
            }
            *values++ = value;
        }
    }
}

template <typename Value>
void read_dense(const Document& document, const Layout& layout, Value* values) {
    if (layout.view < 0) return std::fill(values, values + layout.count * layout.width, Value{});
    const char* source = document.views[layout.view].data.data() + layout.offset;
    if (std::is_integral_v<Value> && layout.component == Component::f32)
        refuse_damaged("it has fractions where indices belong");
    visit_component(layout.component, [&](auto stored) { convert_elements<decltype(stored)>(source, layout, values); });
}

template <typename Value>
void read_values(const Document& document, int accessor, const Layout& layout, Value* values) {
    read_dense(document, layout, values);
    const Json& sparse = member(list(document.json, "accessors")[accessor], "sparse");
    if (sparse.is_null()) return;
    const SparseLayout parts = sparse_layout(sparse, layout);
    std::vector<std::uint32_t> rows(parts.indices.count);
    std::vector<Value> replacements(rows.size() * layout.width);
    read_dense(document, parts.indices, rows.data());
    read_dense(document, parts.values, replacements.data());
    for (std::size_t k = 0; k < rows.size(); ++k) {
        if (rows[k] >= layout.count)
            refuse_damaged(fmt::format("accessor {} has a sparse index past its end", accessor));
        std::copy_n(&replacements[k * layout.width], layout.width, values + rows[k] * layout.width);
    }
}

Json bounded_accessor(const std::vector<float>& values, std::size_t width) {
    std::vector<float> low(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(width)), high = low;
    for (std::size_t at = 0; at < values.size(); at += width) {
        for (std::size_t k = 0; k < width; ++k) {
            low[k] = std::min(low[k], values[at + k]);
            high[k] = std::max(high[k], values[at + k]);
        }
    }
    Json accessor;
    accessor["min"] = low;
    accessor["max"] = high;
    return accessor;
}

/// Points `user`, an accessor or a sparse part of one, at a new view of only its elements.
void move_to_own_view(Document& document, Json& user, const Layout& layout) {
    if (layout.view < 0) return;
    Json description = list(document.json, "bufferViews")[layout.view];
    Bytes content = document.views[layout.view].slice(layout.offset, layout.extent());
    if (const std::size_t stride = padded(layout.element_size); layout.stride > stride) {
        std::string packed(layout.count * stride, '\0');
        for (std::size_t k = 0; k < layout.count; ++k) {
            std::memcpy(&packed[k * stride], &content.data[k * layout.stride], layout.element_size);
        }
        content = bytes_of(std::move(packed));
        description["byteStride"] = stride;
    }
    user["bufferView"] = add_view(document, std::move(content));
    user.erase("byteOffset");
    document.json["bufferViews"].back() = std::move(description);
}

}  // namespace

Layout layout_of(const Document& document, int accessor) {
    const Json& json = list(document.json, "accessors").at(accessor);
    const Shape* shape = std::ranges::find(shapes, std::string_view(text_member(json, "type")), &Shape::name);
    if (shape == std::end(shapes)) refuse_damaged(fmt::format("accessor {} has no valid type", accessor));
    Layout layout{.component = component_of(json),
                  .normalized = member(json, "normalized") == Json(true),
                  .count = size_member(json, "count"),
                  .width = shape->rows * shape->columns,
                  .view = index_member(json, "bufferView"),
                  .offset = size_member(json, "byteOffset")};
    layout.component_size = size_of(layout.component);
    const std::size_t column_size = shape->rows * layout.component_size;
    layout.element_size = shape->columns == 1 ? column_size : shape->columns * padded(column_size);
    if (layout.view >= 0) layout.stride = size_member(list(document.json, "bufferViews")[layout.view], "byteStride");
    if (layout.stride == 0) layout.stride = layout.element_size;
    return layout;
}

void check_accessor_ranges(const Document& document, int accessor) {
    constexpr std::size_t widest_stride = 252;  // Bytes, by glTF's schema.
    const auto check = [&](const Layout& layout) {
        if (layout.count == 0) refuse_damaged(fmt::format("accessor {} is empty", accessor));
        if (layout.stride < layout.element_size || layout.stride > widest_stride) {
            refuse_damaged(fmt::format("accessor {} has an impossible stride", accessor));
        }
        if (layout.view >= 0 && layout.offset + layout.extent() > document.views[layout.view].data.size()) {
            refuse_damaged(fmt::format("accessor {} claims more data than its buffer view holds", accessor));
        }
    };
    const Layout layout = layout_of(document, accessor);
    check(layout);
    const Json& sparse = member(list(document.json, "accessors")[accessor], "sparse");
    if (sparse.is_null()) return;
    const SparseLayout parts = sparse_layout(sparse, layout);
    if (parts.indices.view < 0 || parts.values.view < 0) {
        refuse_damaged(fmt::format("accessor {} lacks its sparse data", accessor));
    }
    check(parts.indices);
    check(parts.values);
}

void read_floats(const Document& document, int accessor, float* values) {
    read_values(document, accessor, layout_of(document, accessor), values);
}

std::vector<float> read_floats(const Document& document, int accessor) {
    const Layout layout = layout_of(document, accessor);
    std::vector<float> values(layout.count * layout.width);
    read_values(document, accessor, layout, values.data());
    return values;
}

std::vector<std::uint32_t> read_integers(const Document& document, int accessor) {
    const Layout layout = layout_of(document, accessor);
    std::vector<std::uint32_t> values(layout.count * layout.width);
    read_values(document, accessor, layout, values.data());
    return values;
}

std::vector<Vec3> read_vectors(const Document& document, int accessor) {
    std::vector<Vec3> vectors(layout_of(document, accessor).count);
    read_floats(document, accessor, reinterpret_cast<float*>(vectors.data()));
    return vectors;
}

std::vector<float> attribute_values(const Document& document, int accessor, std::size_t count, std::size_t width,
                                    float otherwise) {
    std::vector<float> values(count * width, otherwise);
    if (accessor < 0) return values;
    const std::size_t stored_width = layout_of(document, accessor).width;
    const std::vector<float> stored = read_floats(document, accessor);
    for (std::size_t vertex = 0; vertex < std::min(count, stored.size() / stored_width); ++vertex) {
        for (std::size_t k = 0; k < std::min(width, stored_width); ++k) {
            const float value = stored[vertex * stored_width + k];
            values[vertex * width + k] = std::isfinite(value) ? value : 0;
        }
    }
    return values;
}

int add_accessor(Document& document, Bytes content, Component component, std::size_t width, ViewTarget target) {
    Json accessor;
    accessor["componentType"] = static_cast<int>(component);
    accessor["count"] = content.data.size() / (width * size_of(component));
    accessor["type"] = width == 16 ? "MAT4" : shapes[width - 1].name;
    accessor["bufferView"] = add_view(document, std::move(content));
    if (target != ViewTarget::none) document.json["bufferViews"].back()["target"] = static_cast<int>(target);
    return append(document.json, "accessors", std::move(accessor));
}

int add_bounded_floats(Document& document, std::vector<float> values, std::size_t width, ViewTarget target) {
    const Json bounds = bounded_accessor(values, width);
    const int accessor = add_accessor(document, bytes_of(std::move(values)), Component::f32, width, target);
    document.json["accessors"][accessor].update(bounds);
    return accessor;
}

int add_triangles(Document& document, std::vector<Triangle> triangles, std::size_t vertices) {
    if (vertices > std::numeric_limits<std::uint16_t>::max()) {
        return add_accessor(document, bytes_of(std::move(triangles)), Component::u32, 1, ViewTarget::indices);
    }
    using Short = std::uint16_t;
    std::vector<std::array<Short, 3>> corners(triangles.size());
    std::ranges::transform(triangles, corners.begin(), [](Triangle t) {
        return std::array{static_cast<Short>(t.a), static_cast<Short>(t.b), static_cast<Short>(t.c)};
    });
    return add_accessor(document, bytes_of(std::move(corners)), Component::u16, 1, ViewTarget::indices);
}

int add_morph_offsets(Document& document, std::vector<float> offsets) {
    const std::size_t count = offsets.size() / 3;
    std::vector<std::uint32_t> rows;
    std::vector<float> moved;
    for (std::uint32_t row = 0; row < count; ++row) {
        const float* offset = &offsets[std::size_t{3} * row];
        // Row 0 is always stored, since sparse data may not be empty.
        if (row > 0 && offset[0] == 0 && offset[1] == 0 && offset[2] == 0) continue;
        rows.push_back(row);
        moved.insert(moved.end(), offset, offset + 3);
    }
    if (rows.size() > count / 2) return add_bounded_floats(document, std::move(offsets), 3, ViewTarget::vertices);
    Json accessor = bounded_accessor(offsets, 3);
    accessor["componentType"] = static_cast<int>(Component::f32);
    accessor["count"] = count;
    accessor["type"] = "VEC3";
    Json& sparse = accessor["sparse"];
    sparse["count"] = rows.size();
    sparse["indices"]["componentType"] = static_cast<int>(Component::u32);
    sparse["indices"]["bufferView"] = add_view(document, bytes_of(std::move(rows)));
    sparse["values"]["bufferView"] = add_view(document, bytes_of(std::move(moved)));
    return append(document.json, "accessors", std::move(accessor));
}

void measure_bounds(Document& document, int accessor) {
    Layout layout = layout_of(document, accessor);
    layout.normalized = false;  // Bounds are of the stored numbers.
    std::vector<float> values(layout.count * layout.width);
    read_values(document, accessor, layout, values.data());
    document.json["accessors"][accessor].update(bounded_accessor(values, layout.width));
}

void isolate_accessor(Document& document, int accessor) {
    const Layout layout = layout_of(document, accessor);
    Json& json = document.json["accessors"][accessor];
    move_to_own_view(document, json, layout);
    if (member(json, "sparse").is_null()) return;
    const SparseLayout parts = sparse_layout(json["sparse"], layout);
    move_to_own_view(document, json["sparse"]["indices"], parts.indices);
    move_to_own_view(document, json["sparse"]["values"], parts.values);
}

}  // namespace sinew
