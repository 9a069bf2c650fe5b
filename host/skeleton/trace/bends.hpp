// Where along a line its joints belong.
#pragma once

#include <vector>

#include "skeleton/trace/path.hpp"

namespace sinew::skeleton {

/// The path's start, one point for each of `shares`, and its end. A share is where along the path a joint is expected,
/// from 0 to 1; it moves to a bend or a narrowing, by about `freedom` at most.
std::vector<Vec3> cut_at_bends(const Path& path, const std::vector<float>& shares, float freedom);

/// The same, with the joints of `bones` bones expected at even steps.
std::vector<Vec3> cut_at_bends(const Path& path, int bones);

/// The same, with the fewest bones from `least` to `most` that keep close to the path.
std::vector<Vec3> cut_where_bent(const Path& path, int least, int most);

/// The ends of `bones` bones that share the path evenly.
std::vector<Vec3> cut_evenly(const Path& path, int bones);

/// How many bones of about `bone_length` fit in `length`: at least one, and at most `most`.
int bones_in(float length, float bone_length, int most);

}  // namespace sinew::skeleton
