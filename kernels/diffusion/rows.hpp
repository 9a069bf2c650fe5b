// One row of the equations in system.hpp.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/fixed_point.hpp"
#include "kernels/link.hpp"

namespace sinew {

/// The energy k (w − Σ sᵢ wᵢ)² of a spring is that of links k sᵢ to the anchor's corners, and −k sᵢ sⱼ between them.
/// Calls `add(node, link)` for both ends of each.
template <typename Add>
SINEW_HD void each_spring_link(std::uint32_t node, const Blend& anchor, float stiffness, const Add& add) {
    const auto join = [&](std::uint32_t a, std::uint32_t b, float conductance) {
        if (conductance == 0) return;
        add(a, Link{b, conductance});
        add(b, Link{a, conductance});
    };
    SINEW_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
        const int next = (corner + 1) % 3;
        const float pull = stiffness * anchor.barycentric[corner];
        join(node, anchor.rows[corner], pull);
        join(anchor.rows[corner], anchor.rows[next], -pull * anchor.barycentric[next]);
    }
}

inline constexpr std::size_t links_per_spring = 12;

/// Orders links by node, and then by conductance so that both ends of a link sum it alike.
SINEW_HD inline Fixed link_order(Link link) {
    return Fixed{link.node} << 32U | bits_of(link.conductance);
}

/// A node's links in the graph, and those of its springs, each in `link_order`.
struct RowLinks {
    const Link *own, *own_end, *spring, *spring_end;

    template <typename Visit>
    SINEW_HD void each(const Visit& visit) const {
        for (const Link *a = own, *b = spring; a != own_end || b != spring_end;) {
            const bool from_graph = b == spring_end || (a != own_end && a->node <= b->node);
            visit(from_graph ? *a++ : *b++);
        }
    }
};

/// Calls `emit(column, value)` for each entry of a node's row of the matrix, ascending. `source_sum` is the heat that
/// its bones give it. Returns the factor by which each of those was raised.
template <typename Emit>
SINEW_HD double assemble_row(std::uint32_t node, const RowLinks& links, double source_sum, const Emit& emit) {
    // A node's heat is at least this fraction of its conductance, so that the matrix stays positive definite after
    // rounding even for a tiny shell far from every bone.
    constexpr double min_relative_heat = 1e-6;
    double conductance = 0, absolute_sum = 0;
    links.each([&](Link link) {
        if (link.node == node) return;
        conductance += link.conductance;
        absolute_sum += fabsf(link.conductance);
    });
    const double least = min_relative_heat * (absolute_sum + 1);
    const double heat = source_sum > 0 && source_sum < least ? least : source_sum;

    std::uint32_t column = node;  // Until a link opens another.
    double value = 0;
    bool before_diagonal = true;
    const auto open = [&](std::uint32_t next) {
        if (column != node) emit(column, value);
        if (before_diagonal && next >= node) emit(node, conductance + heat);
        before_diagonal = next < node;
        column = next;
        value = 0;
    };
    links.each([&](Link link) {
        if (link.node == node) return;
        if (link.node != column) open(link.node);
        value -= link.conductance;
    });
    open(node);
    return source_sum > 0 ? heat / source_sum : 0;
}

}  // namespace sinew
