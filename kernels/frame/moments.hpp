// The centroid and principal axes of a surface of about unit size.
#pragma once

#include "kernels/frame/sampling.hpp"

namespace sinew {

/// The shares; then x, y and z; then their squares; then yz, xz and xy.
using MomentSums = FixedSums<10>;

/// Calls `add(index, term)` for each sum. The terms are integrated exactly over the triangle, so that the sums do not
/// depend on the tessellation.
template <typename Add>
SINEW_HD inline void each_moment_term(Vec3 a, Vec3 b, Vec3 c, float per_twice_area, const Add& add) {
    const float share = area_share(a, b, c, per_twice_area);
    // Within the unit box no factor exceeds 3, so this one bound keeps every product in range.
    const float weight = (share < 2 ? share : 2) * static_cast<float>(Fixed{1} << share_bits);
    const Vec3 s = a + b + c;
    add(0, weight);
    add(1, weight * s.x);
    add(2, weight * s.y);
    add(3, weight * s.z);
    add(4, weight * (a.x * a.x + b.x * b.x + c.x * c.x + s.x * s.x));
    add(5, weight * (a.y * a.y + b.y * b.y + c.y * c.y + s.y * s.y));
    add(6, weight * (a.z * a.z + b.z * b.z + c.z * c.z + s.z * s.z));
    add(7, weight * (a.y * a.z + b.y * b.z + c.y * c.z + s.y * s.z));
    add(8, weight * (a.x * a.z + b.x * b.z + c.x * c.z + s.x * s.z));
    add(9, weight * (a.x * a.y + b.x * b.y + c.x * c.y + s.x * s.y));
}

/// Returns the triangle's share.
SINEW_HD inline Fixed add_moments(Vec3 a, Vec3 b, Vec3 c, float per_twice_area, MomentSums& sums) {
    const Fixed before = sums.terms[0];
    each_moment_term(a, b, c, per_twice_area, [&](int index, float term) { sums.terms[index] += truncated(term); });
    return sums.terms[0] - before;
}

struct PrincipalAxis {
    Vec3 direction;
    double variance;
};

struct SurfaceMoments {
    Vec3 centroid;
    PrincipalAxis a, b, c;
};

/// One of Jacobi's rotations, which removes the covariance `pq` of two axes. `rp` and `rq` are theirs with the third.
/// It needs only square roots, which every backend rounds alike.
SINEW_HD inline void decorrelate(PrincipalAxis& p, PrincipalAxis& q, double& pq, double& rp, double& rq) {
    if (fabs(pq) <= 1e-12 * (fabs(p.variance) + fabs(q.variance))) return;
    const double ratio = (q.variance - p.variance) / (2 * pq);
    const double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine, old_rp = rp;
    const Vec3 old_p = p.direction;
    p = {old_p * static_cast<float>(cosine) - q.direction * static_cast<float>(sine), p.variance - tangent * pq};
    q = {old_p * static_cast<float>(sine) + q.direction * static_cast<float>(cosine), q.variance + tangent * pq};
    rp = cosine * old_rp - sine * rq;
    rq = sine * old_rp + cosine * rq;
    pq = 0;
}

SINEW_HD inline SurfaceMoments moments_of(const MomentSums& sums) {
    const double total = from_fixed<0>(sums.terms[0] | 1);
    const auto mean = [total](Fixed sum, int divisor) { return from_fixed<0>(sum) / (divisor * total); };
    const double x = mean(sums.terms[1], 3), y = mean(sums.terms[2], 3), z = mean(sums.terms[3], 3);
    SurfaceMoments m{{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)},
                     {{1, 0, 0}, mean(sums.terms[4], 12) - x * x},
                     {{0, 1, 0}, mean(sums.terms[5], 12) - y * y},
                     {{0, 0, 1}, mean(sums.terms[6], 12) - z * z}};
    double bc = mean(sums.terms[7], 12) - y * z, ac = mean(sums.terms[8], 12) - x * z;
    double ab = mean(sums.terms[9], 12) - x * y;
    constexpr int sweeps = 6;  // Each doubles the correct digits.
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        decorrelate(m.a, m.b, ab, ac, bc);
        decorrelate(m.a, m.c, ac, ab, bc);
        decorrelate(m.b, m.c, bc, ab, ac);
    }
    return m;
}

}  // namespace sinew
