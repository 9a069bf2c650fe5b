// The gap is made by sliding each side's new vertices along the edges that the seam crosses, so they stay on the old
// surface and their UVs are exact.
#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "skeleton/separation/fusions.hpp"

namespace sinew {
namespace {

/// Where the two lips of a cut cross one edge, as shares of the way from its inner end.
struct Notch {
    std::array<float, 2> lips{};  ///< The limb's, then the other. The same at the ends of an open seam.
    /// The edge as some triangle of the mesh has it.
    std::size_t piece = 0;
    std::uint32_t inner = 0, outer = 0;
};

using Notches = std::map<std::pair<std::uint32_t, std::uint32_t>, Notch>;

Notches notches_of(const Surface& surface, const std::vector<Fusion>& fusions) {
    constexpr float gap = 0.003F;  // Body lengths: too narrow to see, and too wide for any tool to weld.
    Notches notches;
    for (const Fusion& fusion : fusions) {
        for (const SeamPoint& point : fusion.seam) {
            const bool end = !fusion.closed && (&point == &fusion.seam.front() || &point == &fusion.seam.back());
            const float edge = distance(surface.points[point.inner], surface.points[point.outer]);
            const float half = end ? 0 : std::min(gap / edge, 0.6F) / 2;
            const float middle = std::clamp(point.share, half + 0.1F, 0.9F - half);
            notches[{point.inner, point.outer}].lips = {middle - half, middle + half};
        }
    }
    return notches;
}

/// One piece, as it is cut.
class PieceCutter {
public:
    PieceCutter(const Mesh& mesh, const Surface& surface, std::size_t piece, Notches& notches)
        : surface_(surface), piece_(mesh.pieces[piece]), notches_(notches), edit_{.piece = piece} {
        for (std::uint32_t k = 0; k < piece_.point_count; ++k) edit_.vertices.push_back({.from = {k, k, k}});
    }

    /// Its corners are the piece's own vertices.
    void add(std::array<std::uint32_t, 3> corners) {
        // Turned until the edge from the first corner is cut, and the one that faces it is not.
        for (int turn = 0; turn < 3; ++turn, std::ranges::rotate(corners, corners.begin() + 1)) {
            const auto [a, b, c] = corners;
            if (notch(a, b) == nullptr || notch(b, c) != nullptr) continue;
            if (notch(a, c) == nullptr) {
                edit_.triangles.insert(edit_.triangles.end(), {{a, lip(a, b), c}, {lip(b, a), b, c}});
            } else {
                edit_.triangles.insert(edit_.triangles.end(),
                                       {{a, lip(a, b), lip(a, c)}, {lip(b, a), b, c}, {lip(b, a), c, lip(c, a)}});
            }
            return;
        }
        edit_.triangles.push_back({corners[0], corners[1], corners[2]});
    }

    PieceEdit& edit() { return edit_; }

private:
    [[nodiscard]] std::uint32_t welded(std::uint32_t vertex) const {
        return surface_.welded[piece_.first_point + vertex];
    }

    Notch* notch(std::uint32_t a, std::uint32_t b) {
        auto found = notches_.find({welded(a), welded(b)});
        if (found == notches_.end()) found = notches_.find({welded(b), welded(a)});
        return found == notches_.end() ? nullptr : &found->second;
    }

    /// The new vertex on a cut edge that is nearer to `near`.
    std::uint32_t lip(std::uint32_t near, std::uint32_t far) {
        Notch& cut = *notch(near, far);
        const bool on_limb = notches_.contains({welded(near), welded(far)});
        std::tie(cut.piece, cut.inner, cut.outer) = std::tuple(edit_.piece, on_limb ? near : far, on_limb ? far : near);
        const float share = cut.lips[on_limb ? 0 : 1];
        const auto [found, fresh] = lips_.emplace(std::tuple(cut.inner, cut.outer, share), edit_.vertices.size());
        if (fresh) edit_.vertices.push_back({{cut.inner, cut.outer, cut.outer}, {1 - share, share, 0}});
        return found->second;
    }

    const Surface& surface_;
    const Piece& piece_;
    Notches& notches_;
    PieceEdit edit_;
    std::map<std::tuple<std::uint32_t, std::uint32_t, float>, std::uint32_t> lips_;
};

/// Closes a long, narrow rim like a ladder, from `start` along both sides, always by the shorter rung. The rungs then
/// run across the limb, and bend as its own edges do.
std::vector<Triangle> ladder_across(std::span<const Vec3> rim, std::uint32_t start) {
    const auto count = static_cast<std::uint32_t>(rim.size());
    std::vector<Triangle> triangles;
    for (std::uint32_t ahead = start, behind = (start + count - 1) % count; triangles.size() + 2 < count;) {
        const std::uint32_t onward = (ahead + 1) % count, backward = (behind + count - 1) % count;
        if (distance(rim[onward], rim[behind]) <= distance(rim[ahead], rim[backward])) {
            triangles.push_back({behind, std::exchange(ahead, onward), onward});
        } else {
            triangles.push_back({backward, std::exchange(behind, backward), ahead});
        }
    }
    return triangles;
}

/// Closes one side of a cut. The cap has vertices of its own, with one normal and one spot of the texture, since its
/// rim may cross many islands of the UV map.
void add_cap(const Mesh& mesh, const Fusion& fusion, const Notches& notches, int side,
             std::map<std::size_t, PieceCutter>& cutters) {
    std::vector<const Notch*> around;
    std::vector<Vec3> rim;
    Box box;
    for (const SeamPoint& point : fusion.seam) {
        const Notch& notch = *around.emplace_back(&notches.at({point.inner, point.outer}));
        const Vec3* const points = &mesh.points[mesh.pieces[notch.piece].first_point];
        box.add(rim.emplace_back(lerp(points[notch.inner], points[notch.outer], notch.lips[side])));
    }
    const auto tip = std::ranges::max_element(rim, {}, [&](Vec3 p) { return distance(p, box.centre()); });
    std::vector<Triangle> triangles = ladder_across(rim, fusion.closed ? tip - rim.begin() : 0);
    // A seam passes twice through an edge with four faces.
    std::erase_if(triangles, [&](const Triangle& t) {
        return around[t.a] == around[t.b] || around[t.b] == around[t.c] || around[t.c] == around[t.a];
    });
    Vec3 normal;
    for (Triangle& t : triangles) {
        if (side == 0) std::swap(t.b, t.c);
        normal += cross(rim[t.b] - rim[t.a], rim[t.c] - rim[t.a]);
    }

    const Notch& home = *around[around.size() / 4];
    PieceEdit& edit = cutters.at(home.piece).edit();
    const auto first = static_cast<std::uint32_t>(edit.vertices.size());
    const std::uint32_t paint = side == 0 ? home.inner : home.outer;
    for (std::size_t k = 0; k < rim.size(); ++k) {
        const Notch& notch = *around[k];
        NewVertex vertex{{notch.inner, notch.outer, notch.outer}, {1 - notch.lips[side], notch.lips[side], 0}};
        // Where the rim runs through another piece, a vertex of this one is moved there.
        if (notch.piece != home.piece) {
            vertex = {.from = {paint, paint, paint}};
            edit.moves.resize(edit.vertices.size() + 1);
            edit.moves.back().origin = rim[k] - mesh.points[mesh.pieces[home.piece].first_point + paint];
        }
        vertex.uv_source = paint;
        if (normal != Vec3{}) vertex.normal = normalized(normal);
        edit.vertices.push_back(vertex);
    }
    if (!edit.moves.empty()) edit.moves.resize(edit.vertices.size());
    for (const Triangle& t : triangles) edit.triangles.push_back({first + t.a, first + t.b, first + t.c});
}

}  // namespace

std::vector<PieceEdit> cut_fusions(const Mesh& mesh, const Surface& surface, const std::vector<Fusion>& fusions) {
    Notches notches = notches_of(surface, fusions);
    std::vector<bool> by_seam(surface.points.size());
    for (const auto& [edge, notch] : notches) by_seam[edge.first] = true;

    std::map<std::size_t, PieceCutter> cutters;
    for (std::size_t index = 0; index < mesh.pieces.size(); ++index) {
        const Piece& piece = mesh.pieces[index];
        const auto triangles = std::span(mesh.triangles).subspan(piece.first_triangle, piece.triangle_count);
        const auto near_seam = [&](const Triangle& t) {
            return by_seam[surface.welded[t.a]] || by_seam[surface.welded[t.b]] || by_seam[surface.welded[t.c]];
        };
        if (std::ranges::none_of(triangles, near_seam)) continue;
        PieceCutter& cutter = cutters.try_emplace(index, mesh, surface, index, notches).first->second;
        for (const Triangle& t : triangles) {
            const Triangle own{t.a - piece.first_point, t.b - piece.first_point, t.c - piece.first_point};
            if (near_seam(t)) {
                cutter.add({own.a, own.b, own.c});
            } else {
                cutter.edit().triangles.push_back(own);
            }
        }
    }
    for (const Fusion& fusion : fusions) {
        for (const int side : {0, 1}) add_cap(mesh, fusion, notches, side, cutters);
    }
    std::vector<PieceEdit> edits;
    edits.reserve(cutters.size());
    for (auto& [piece, cutter] : cutters) edits.push_back(std::move(cutter.edit()));
    return edits;
}

}  // namespace sinew
