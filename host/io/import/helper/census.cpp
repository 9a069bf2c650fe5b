#include "io/import/helper/census.hpp"

#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

void add_within(std::size_t& total, std::size_t count, std::size_t most, const char* what) {
    check_limit(total += std::min(count, most + 1), most, what);
}

}  // namespace

void Census::add_vertices(std::size_t count) {
    add_within(vertices, count, limit::vertices, "vertices");
}

void Census::add_triangles(std::size_t count) {
    add_within(triangles, count, limit::triangles, "triangles");
}

void Census::add_unpacked(std::size_t claimed, std::size_t packed) {
    constexpr std::size_t best_ratio = 1032;  // Deflate's: 258 bytes from two bits.
    if (claimed / best_ratio > packed) refuse_damaged("a compressed part of it claims more data than it can hold");
    add_within(unpacked_bytes, claimed, limit::data_bytes, "bytes of decompressed data");
}

void take_census(std::string_view format, const Skim& file) {
    constexpr std::size_t least_obj_bytes = 2;  // For a triangle: one more corner of a polygon.
    Census census;
    if (format == "obj" && file.size > limit::triangles * least_obj_bytes) count_obj(census, file);
    if (format == "fbx") count_fbx(census, file);
    if (format == "dae") count_dae(census, file);
    if (format == "3mf") count_3mf(census, file);
}

}  // namespace sinew
