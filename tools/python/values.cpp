#include "tools/python/values.hpp"

namespace sinew::python {
namespace {

py::tuple tuple_of(Vec3 point) {
    return py::make_tuple(point.x, point.y, point.z);
}

float number_at(const py::handle& numbers, int place) {
    return numbers[py::int_(place)].cast<float>();
}

Vec3 point_in(const py::handle& numbers) {
    return {number_at(numbers, 0), number_at(numbers, 1), number_at(numbers, 2)};
}

}  // namespace

py::list joints_of(const Skeleton& skeleton) {
    py::list joints;
    for (const Joint& joint : skeleton.joints) {
        const auto [x, y, z, w] = joint.orientation;
        joints.append(py::make_tuple(lenient_text(joint.name), tuple_of(joint.position),
                                     joint.parent < 0 ? py::object(py::none()) : py::int_(joint.parent),
                                     joint.tip ? py::object(tuple_of(*joint.tip)) : py::none(),
                                     py::make_tuple(x, y, z, w), lenient_text(joint.role), joint.deforms));
    }
    return joints;
}

py::tuple voxels_of(const VoxelBody& voxels) {
    return py::make_tuple(voxels.spacing, bytes_of(voxels.centres), bytes_of(voxels.depths));
}

Skeleton skeleton_in(const py::handle& joints) {
    Skeleton skeleton;
    for (const py::handle given : joints) {
        const py::object parent = given.attr("parent"), tip = given.attr("tip"), turn = given.attr("orientation");
        skeleton.joints.push_back(
            {.name = given.attr("name").cast<std::string>(),
             .role = given.attr("role").cast<std::string>(),
             .parent = parent.is_none() ? -1 : parent.cast<int>(),
             .position = point_in(given.attr("position")),
             .orientation = {number_at(turn, 0), number_at(turn, 1), number_at(turn, 2), number_at(turn, 3)},
             .tip = tip.is_none() ? std::nullopt : std::optional(point_in(tip)),
             .deforms = given.attr("deforms").cast<bool>()});
    }
    return skeleton;
}

py::str lenient_text(const std::string& bytes) {
    return py::bytes(bytes).attr("decode")("utf-8", "replace");
}

py::list texts_of(const std::vector<std::string>& lines) {
    py::list texts;
    for (const std::string& line : lines) texts.append(lenient_text(line));
    return texts;
}

}  // namespace sinew::python
