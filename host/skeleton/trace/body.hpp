// A body's centre lines, sorted into a trunk and the limbs on either side of it. Nothing here knows which way is up.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "skeleton/trace/centre_lines.hpp"
#include "skeleton/trace/path.hpp"

namespace sinew::skeleton {

/// A limb is always held on the +x side: one that lies on the other is held as its mirror image.
struct Limb {
    Path stem;                 ///< Along the trunk, from the core to where `path` begins.
    Path path;                 ///< From the middle of the trunk to the limb's farthest tip.
    std::vector<Path> digits;  ///< Its other tips, each from where it leaves the limb.
    float exit = 0;            ///< The arc length at which `path` comes out of the trunk.
    float shaft = 0;           ///< How much of it hardly tapers. The corner of a box is all taper.
    float thickness = 0;       ///< The mean depth outside the trunk.
    float flatness = 1;        ///< About 1 for a round limb, and more for a fin or a wing.

    bool holding = false;  ///< It was cut short at a hand that holds something.
    bool traced = true;    ///< It follows a centre line, and not only the joints that the network gave.

    [[nodiscard]] float free_length() const { return path.length() - exit; }
    [[nodiscard]] Vec3 base() const { return path.start(); }
    [[nodiscard]] Vec3 root() const { return path.at(exit); }
    [[nodiscard]] Vec3 tip() const { return path.end(); }
    [[nodiscard]] Path free_part() const { return path.between(exit, path.length()); }
};

/// The limbs that face each other across the trunk.
struct Pair {
    std::array<std::optional<Limb>, 2> sides;  ///< On +x and on -x. One may be missing.
    bool mirrored = false;                     ///< The two are the same.

    [[nodiscard]] bool whole() const { return sides[0] && sides[1]; }
    /// The longer of the two.
    [[nodiscard]] const Limb& limb() const;
};

struct Body {
    std::vector<CentreLine> lines;
    std::vector<Pair> pairs;  ///< The longest first.
    /// From the core to each place where the trunk may end: a snout, a rump, the tip of a tail. There is always one.
    std::vector<Path> ends;
    float core_depth = 0;
    bool symmetric = false;
};

Body trace_body(Backend& backend, const Surface& surface, const Volume& volume);

/// From the end of `from` to the end of `to`, which both begin at the core.
Path route(const Path& from, const Path& to);

/// A line as a limb that begins at the arc length `base`, and is free of the trunk from `exit` on.
Limb measure_limb(const Path& line, float base, float exit, float spacing);

}  // namespace sinew::skeleton
