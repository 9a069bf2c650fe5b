// Measures of finished solids, taken from their triangles alone.
#pragma once

#include "print/couplings.hpp"
#include "sinew/print.hpp"

namespace sinew::print {

/// Vertices that lie close together, so that one query can rule them all out.
struct VertexCluster {
    Vec3 centre;
    float radius = 0;
    std::vector<Vec3> points;
};

/// A solid, ready to be measured.
struct IndexedSolid {
    explicit IndexedSolid(SolidMesh source);

    SolidMesh mesh;
    Bvh tree;
    std::vector<VertexCluster> clusters;
    Box box;
    float area = 0, volume = 0;
};

/// Points spread over the surface, each standing for `area_each`, at which the solid is less than `wall` thick.
std::vector<Vec3> thin_points(const IndexedSolid& solid, float wall, float area_each);

/// The least distance from a vertex of either to the other, or `reach` if that is less.
float solid_distance(const IndexedSolid& a, const IndexedSolid& b, float reach);

/// How far the coupling swings before the gap between its solids falls below `least_gap`, and the gap up to there.
PrintedJoint measure_range(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent,
                           float rest_gap, float least_gap);

/// Whether the parent holds the ball or the ring, whichever way it is pulled.
bool is_captive(const Coupling& coupling, const IndexedSolid& own, const IndexedSolid& parent);

}  // namespace sinew::print
