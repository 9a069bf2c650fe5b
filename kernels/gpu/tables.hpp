// Structures that many threads build at once. What is read from them afterwards does not depend on who came first.
#pragma once

#include <bit>

#include "kernels/fixed_point.hpp"
#include "kernels/gpu/collectives.hpp"
#include "kernels/keys.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew::gpu {

/// A hash table from a key to the first item that has it. `key_of(item)` must read only what earlier launches wrote.
struct FirstItems {
    std::uint32_t* slots;
    std::uint32_t mask;

    static FirstItems empty(Scratch& scratch, std::size_t items) {
        const std::size_t size = std::bit_ceil(items + items / 2 + 2);
        return {scratch.filled<std::uint32_t>(as_count(size), 0xFF), static_cast<std::uint32_t>(size - 1)};
    }

    template <typename KeyOf>
    __device__ void enter(std::uint32_t item, const KeyOf& key_of) const {
        const HashKey key = key_of(item);
        for (auto at = static_cast<std::uint32_t>(key.hash() >> 32);; ++at) {
            const std::uint32_t found = atomicCAS(slots + (at & mask), no_index, item);
            if (found == no_index) return;
            if (!(key_of(found) == key)) continue;
            atomicMin(slots + (at & mask), item);
            return;
        }
    }

    /// In a later launch. `no_index` if no item has the key.
    template <typename KeyOf>
    __device__ std::uint32_t find(const HashKey& key, const KeyOf& key_of) const {
        for (auto at = static_cast<std::uint32_t>(key.hash() >> 32);; ++at) {
            const std::uint32_t found = slots[at & mask];
            if (found == no_index || key_of(found) == key) return found;
        }
    }
};

/// Union-find without locks (Jaiganesh and Burtscher, 2018). Each member starts as its own parent, and a set's root is
/// its lowest member.
struct DeviceSets {
    std::uint32_t* parents;

    __device__ std::uint32_t root(std::uint32_t member) const {
        for (std::uint32_t parent = latest(parents[member]); parent != member; parent = latest(parents[member])) {
            const std::uint32_t next = latest(parents[parent]);
            if (next != parent) parents[member] = next;  // Any ancestor will do, so it does not matter whose is kept.
            member = next;
        }
        return member;
    }

    __device__ void join(std::uint32_t a, std::uint32_t b) const {
        while (true) {
            const HashKey roots = sorted_ends(root(a), root(b));
            a = roots.a;
            b = roots.b;
            if (a == b || atomicCAS(parents + b, b, a) == b) return;
        }
    }
};

/// Many short lists in one array. One launch counts the items, `place` follows, and another adds them in any order.
template <typename Item>
struct DeviceRows {
    std::uint32_t *counts, *starts;
    Item* items;

    static DeviceRows empty(Scratch& scratch, std::size_t rows, std::size_t most_items) {
        return {scratch.filled<std::uint32_t>(rows), scratch.unwritten<std::uint32_t>(rows + 1),
                scratch.unwritten<Item>(most_items)};
    }

    __device__ void count(std::uint32_t row) const { atomicAdd(counts + row, 1U); }
    __device__ void add(std::uint32_t row, const Item& item) const {
        items[starts[row] + atomicAdd(counts + row, ~0U) - 1] = item;
    }

    /// Where an item would lie if its row were sorted. Such items are distinct.
    __device__ std::uint32_t sorted_place(std::uint32_t row, const Item& item) const {
        std::uint32_t place = starts[row];
        for (std::uint32_t k = starts[row]; k < starts[row + 1]; ++k) place += items[k] < item ? 1 : 0;
        return place;
    }
};

template <typename Item>
__device__ std::uint32_t row_size(const DeviceRows<Item>& rows, std::uint32_t row) {
    return rows.counts[row];
}
template <typename Item>
__device__ void start_row(const DeviceRows<Item>& rows, std::uint32_t row, std::uint32_t before,
                          std::uint32_t /*own*/) {
    rows.starts[row] = before;
}
template <typename Item>
void place(Session& session, const DeviceRows<Item>& rows, std::size_t count) {
    scan<row_size<Item>, start_row<Item>>(session, count, rows, rows.starts + count);
}

/// A box that is empty while its bytes are zero.
struct SharedExtent {
    std::uint32_t below[3], above[3];  ///< The greatest of the negated coordinates, and of the coordinates.

    __device__ void add(const Extent& box) {
        raise(below, -box.low);
        raise(above, box.high);
    }
    [[nodiscard]] __device__ Extent read() const { return {-decoded(below), decoded(above)}; }

private:
    __device__ static void raise(std::uint32_t& bound, float value) {
        const std::uint32_t bits = bits_of(value), ordered = bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
        if (ordered > latest(bound)) atomicMax(&bound, ordered);
    }
    __device__ static void raise(std::uint32_t* bounds, Vec3 values) {
        raise(bounds[0], values.x);
        raise(bounds[1], values.y);
        raise(bounds[2], values.z);
    }
    __device__ static float decoded(std::uint32_t ordered) {
        return float_of(ordered >> 31 != 0 ? ordered & 0x7FFFFFFFU : ~ordered);
    }
    __device__ static Vec3 decoded(const std::uint32_t* bounds) {
        return {decoded(bounds[0]), decoded(bounds[1]), decoded(bounds[2])};
    }
};

}  // namespace sinew::gpu
