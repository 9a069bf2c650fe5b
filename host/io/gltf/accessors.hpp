// Typed arrays in a document.
#pragma once

#include <cstdint>
#include <vector>

#include "io/gltf/document.hpp"
#include "sinew/geometry.hpp"

namespace sinew {

/// glTF's codes.
enum class Component { i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126 };
enum class ViewTarget { none = 0, vertices = 34962, indices = 34963 };

/// Calls `visitor` with a zero of the component's C++ type.
template <typename Visitor>
auto visit_component(Component component, const Visitor& visitor) {
    if (component == Component::i8) return visitor(std::int8_t{});
    if (component == Component::u8) return visitor(std::uint8_t{});
    if (component == Component::i16) return visitor(std::int16_t{});
    if (component == Component::u16) return visitor(std::uint16_t{});
    return component == Component::u32 ? visitor(std::uint32_t{}) : visitor(0.0F);
}

/// How an accessor's elements are laid out. Sizes are in bytes.
struct Layout {
    Component component = Component::f32;
    bool normalized = false;
    std::size_t count = 0, width = 0;  ///< Elements, and components in each.
    std::size_t component_size = 0, element_size = 0;
    int view = -1;
    std::size_t offset = 0, stride = 0;

    [[nodiscard]] std::size_t extent() const { return (count - 1) * stride + element_size; }
};

/// Refuses a type that glTF does not have. Ranges are left to `check_accessor_ranges`.
Layout layout_of(const Document& document, int accessor);
void check_accessor_ranges(const Document& document, int accessor);

/// Fills `values`, which holds count × width numbers, with sparse and normalized data resolved.
void read_floats(const Document& document, int accessor, float* values);
std::vector<float> read_floats(const Document& document, int accessor);
std::vector<std::uint32_t> read_integers(const Document& document, int accessor);
/// The accessor must be of three numbers an element.
std::vector<Vec3> read_vectors(const Document& document, int accessor);
/// An attribute as `width` finite numbers a vertex. Whatever it lacks is `otherwise`. The accessor may be -1.
std::vector<float> attribute_values(const Document& document, int accessor, std::size_t count, std::size_t width,
                                    float otherwise = 0);

/// Adds an accessor over tightly packed elements, and returns its index.
int add_accessor(Document& document, Bytes content, Component component, std::size_t width, ViewTarget target);

/// Likewise, with the bounds that positions and key times need.
int add_bounded_floats(Document& document, std::vector<float> values, std::size_t width, ViewTarget target);

/// Indices into `vertices` vertices, in 16 bits where they fit.
int add_triangles(Document& document, std::vector<Triangle> triangles, std::size_t vertices);

/// A morph target's offsets, three numbers a vertex. They are stored sparsely when that is smaller.
int add_morph_offsets(Document& document, std::vector<float> offsets);

/// Sets the accessor's `min` and `max` from its data.
void measure_bounds(Document& document, int accessor);

/// Gives the accessor views that hold its own data and nothing else.
void isolate_accessor(Document& document, int accessor);

}  // namespace sinew
