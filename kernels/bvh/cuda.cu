// No thread waits for another's node. Each face finds its own way down from the root, since the sorted keys alone
// decide every split, and a node's place in depth-first order is the number of nodes that begin at earlier faces.
#include "kernels/bvh/device_bvh.hpp"
#include "kernels/bvh/morton.hpp"
#include "kernels/gpu/tables.hpp"

namespace sinew::gpu {
namespace {

struct CurveKey {
    std::uint64_t place, key;

    __device__ bool operator<(const CurveKey& other) const {
        return place != other.place ? place < other.place : key < other.key;
    }
};

struct CurveJob {
    const Vec3* points;
    const Triangle* triangles;
    WeightsView weights;
    const std::uint32_t* places;  ///< Null, or for each joint.
    std::uint32_t count;
    SharedExtent* centres;
    CurveKey* keys;
};

__device__ void bound_centres(const CurveJob& job, std::uint32_t run) {
    Extent box = Extent::none();
    for (std::uint32_t k = run * run_length; k < (run + 1) * run_length && k < job.count; ++k)
        box.add(triangle_centre(job.points, job.triangles[k]));
    job.centres->add(box);
}

__device__ void key_triangle(const CurveJob& job, std::uint32_t index) {
    const Triangle t = job.triangles[index];
    job.keys[index] = {
        job.places == nullptr ? 0 : job.places[job.weights.joints[std::size_t{t.a} * job.weights.influences]],
        MortonCurve(job.centres->read()).key(triangle_centre(job.points, t), index)};
}

/// A launch merges this many sorted runs into one, so four sort 65,536 keys and six 16 million.
constexpr std::size_t merged_runs = 16;

/// A key's place is the number of smaller keys in the runs that it is merged with.
__device__ void merge_runs(std::size_t count, std::size_t run, const CurveKey* from, CurveKey* to) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const CurveKey own = from[k];
        const std::size_t first = k - k % (run * merged_runs), end = Least{}(first + run * merged_runs, count);
        std::size_t place = first;
        for (std::size_t begin = first; begin < end; begin += run) {
            std::size_t low = begin;
            for (std::size_t high = Least{}(begin + run, end); low < high;) {
                const std::size_t middle = (low + high) / 2;
                const bool smaller = from[middle] < own;
                low = smaller ? middle + 1 : low;
                high = smaller ? high : middle;
            }
            place += low - begin;
        }
        to[place] = own;
    }
}

DeviceArray<CurveKey> sorted_keys(Session& session, const DeviceMesh& mesh, const WeightsView& weights,
                                  const std::uint32_t* places) {
    const std::uint32_t count = as_count(mesh.triangles.size());
    DeviceArray<CurveKey> keys(session, count), merged(session, count);
    const auto centres = zeros<SharedExtent>(session, 1);
    const CurveJob job{mesh.points.data(), mesh.triangles.data(), weights, places, count, centres.data(), keys.data()};
    for_each<bound_centres>(session, run_count(count), job);
    for_each<key_triangle>(session, count, job);
    for (std::size_t run = 1; run < count; run *= merged_runs) {
        launch_each<merge_runs>(session, count, run, keys.data(), merged.data());
        keys.swap(merged);
    }
    return keys;
}

__device__ void list_triangles(std::size_t count, const CurveKey* keys, std::uint32_t* order) {
    for (std::size_t k = first_item(); k < count; k += item_stride())
        order[k] = static_cast<std::uint32_t>(keys[k].key);
}

/// What a node's faces share, while its bytes start at zero.
struct NodeBounds {
    SharedExtent box;
    std::uint32_t highest_group, lowest_group_inverted;
};

struct TreeJob {
    const Vec3* points;
    const Triangle* triangles;
    const std::uint32_t* groups;
    const CurveKey* keys;
    std::uint32_t count;
    std::uint32_t* firsts;  ///< For each face, the number of nodes that begin before it.
    std::uint32_t* node_count;
    NodeBounds* bounds;
    BvhNode* nodes;
    BvhFace* faces;

    /// Calls `visit(begin, end)` for each node that holds the face, from the root to its leaf.
    template <typename Visit>
    __device__ void descend(std::uint32_t face, const Visit& visit) const {
        std::uint32_t begin = 0, end = count;
        for (visit(begin, end); end - begin > faces_per_leaf; visit(begin, end)) {
            const std::uint32_t middle = morton_split([this](std::uint32_t k) { return keys[k].key; }, begin, end);
            begin = face < middle ? begin : middle;
            end = face < middle ? middle : end;
        }
    }
};

__device__ std::uint32_t nodes_beginning(const TreeJob& job, std::uint32_t face) {
    std::uint32_t nodes = 0;
    job.descend(face, [&](std::uint32_t begin, std::uint32_t /*end*/) { nodes += begin == face ? 1 : 0; });
    return nodes;
}
__device__ void place_face(const TreeJob& job, std::uint32_t face, std::uint32_t before, std::uint32_t /*own*/) {
    job.firsts[face] = before;
    job.faces[face] = face_of(job.points, job.triangles, job.groups, job.keys[face].key);
}

__device__ void raise_to(std::uint32_t& bound, std::uint32_t value) {
    if (value > latest(bound)) atomicMax(&bound, value);
}

__device__ void enter_face(const TreeJob& job, std::uint32_t face) {
    const Extent box = extent_of(job.faces[face]);
    const std::uint32_t group = job.faces[face].group;
    std::uint32_t index = 0, last_begin = no_index;
    job.descend(face, [&](std::uint32_t begin, std::uint32_t end) {
        index = begin == last_begin ? index + 1 : job.firsts[begin];
        last_begin = begin;
        NodeBounds& bounds = job.bounds[index];
        bounds.box.add(box);
        raise_to(bounds.highest_group, group);
        raise_to(bounds.lowest_group_inverted, ~group);
        if (begin != face) return;
        BvhNode& node = job.nodes[index];
        node.skip = end == job.count ? *job.node_count : job.firsts[end];
        node.first_face = begin;
        node.face_count = end - begin <= faces_per_leaf ? end - begin : 0;
    });
}

__device__ void finish_node(const TreeJob& job, std::uint32_t index) {
    if (index >= *job.node_count) return;
    const NodeBounds& bounds = job.bounds[index];
    const Extent box = bounds.box.read();
    BvhNode& node = job.nodes[index];
    node.low = box.low;
    node.high = box.high;
    node.group = bounds.highest_group == ~bounds.lowest_group_inverted ? bounds.highest_group : no_bvh_group;
}

}  // namespace

void DeviceBvh::build(Session& session, const DeviceMesh& mesh, const std::uint32_t* groups,
                      std::uint32_t* node_count) const {
    const std::uint32_t count = as_count(faces.size());
    if (count == 0) return;
    const DeviceArray<CurveKey> keys = sorted_keys(session, mesh, {}, nullptr);
    const DeviceArray<std::uint32_t> firsts(session, count);
    const auto bounds = zeros<NodeBounds>(session, nodes.size());
    const TreeJob job{mesh.points.data(), mesh.triangles.data(), groups,       keys.data(), count, firsts.data(),
                      node_count,         bounds.data(),         nodes.data(), faces.data()};
    scan<nodes_beginning, place_face>(session, count, job, node_count);
    for_each<enter_face>(session, count, job);
    for_each<finish_node>(session, nodes.size(), job);
}

DeviceArray<std::uint32_t> search_order(Session& session, const DeviceMesh& mesh, const WeightsView& weights,
                                        const std::uint32_t* places) {
    const DeviceArray<CurveKey> keys = sorted_keys(session, mesh, weights, places);
    DeviceArray<std::uint32_t> order(session, keys.size());
    launch_each<list_triangles>(session, keys.size(), keys.data(), order.data());
    return order;
}

}  // namespace sinew::gpu
