// Values between C++ and Python. Arrays cross by the buffer protocol, so one build works with any version of NumPy.
#pragma once

#include <pybind11/pybind11.h>

#include <cstring>
#include <span>
#include <vector>

#include "sinew/method.hpp"

namespace sinew::python {

namespace py = pybind11;

/// A copy, for `numpy.frombuffer`.
template <typename Items>
py::bytearray bytes_of(const Items& items) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(items));
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A copy of a flat array, which the package has given the right type.
template <typename Item>
std::vector<Item> items_in(const py::handle& array) {
    const py::buffer_info view = py::reinterpret_borrow<py::buffer>(array).request();
    const auto size = static_cast<std::size_t>(view.size * view.itemsize);
    if (view.ndim != 1 || (view.size > 1 && view.strides[0] != view.itemsize) || size % sizeof(Item) != 0) {
        throw py::value_error("the array is not flat, or does not hold whole items");
    }
    std::vector<Item> items(size / sizeof(Item));
    if (size > 0) std::memcpy(items.data(), view.ptr, size);
    return items;
}

/// Each is a tuple of the members of the package's own class.
py::list joints_of(const Skeleton& skeleton);
py::tuple voxels_of(const VoxelBody& voxels);

/// From a sequence of `sinew.Joint`.
Skeleton skeleton_in(const py::handle& joints);

/// What is not UTF-8 in it is replaced.
py::str lenient_text(const std::string& bytes);
py::list texts_of(const std::vector<std::string>& lines);

}  // namespace sinew::python
