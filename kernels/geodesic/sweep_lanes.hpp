// Path costs by raster sweeps, with one source in each lane of a vector. Costs are integers and only fall, so any
// schedule ends at the same field. simd_loops.cpp includes this once for each instruction set.

using CostTag = hn::CappedTag<std::uint16_t, 32>;
using Costs = hn::Vec<CostTag>;
constexpr int cost_lanes = static_cast<int>(hn::MaxLanes(CostTag()));

/// Reads a neighbouring row cell by cell. An empty cell reads as the field's first entry, which stays unreached.
struct RowReader {
    int word;          // The row's first.
    std::size_t next;  // Where in the field the row's next voxel lies.
    Word ahead;

    HWY_INLINE Costs read(const std::uint16_t* field) {
        const std::size_t present = 0 - static_cast<std::size_t>(ahead & 1);
        const Costs costs = hn::Load(CostTag(), field + (next & present));
        next += present & cost_lanes;
        ahead >>= 1;
        return costs;
    }
};

/// Relaxes a run from two rows that share a face with it and two that share an edge, and along itself both ways.
/// Returns whether any cost fell.
HWY_INLINE bool relax_run(const SolidView& solid, const Run& run, const int (&rows)[4], bool seeded,
                          std::uint16_t* field) {
    const CostTag tag;
    const Costs face = hn::Set(tag, face_step), edge = hn::Set(tag, edge_step), corner = hn::Set(tag, corner_step);
    int x = run.x - 1;
    const auto start = [&](int row) {
        const int word = row * row_words(solid.grid);
        const Word bits = solid.bits[word + (x >> 6)];
        const std::size_t voxel = solid.ranks[word + (x >> 6)] + count_bits(bits & ((Word{1} << (x & 63)) - 1));
        return RowReader{word, (voxel + 1) * cost_lanes, bits >> (x & 63)};
    };
    RowReader a = start(rows[0]), b = start(rows[1]), c = start(rows[2]), d = start(rows[3]);

    // What the four cells at x offer to the run's cell at x (level), and to those at x - 1 and x + 1 (oblique).
    Costs level = face, oblique = face;
    const auto advance = [&]() HWY_ATTR {
        const Costs near = hn::Min(a.read(field), b.read(field)), far = hn::Min(c.read(field), d.read(field));
        level = hn::Min(hn::SaturatedAdd(near, face), hn::SaturatedAdd(far, edge));
        oblique = hn::Min(hn::SaturatedAdd(near, edge), hn::SaturatedAdd(far, corner));
        if ((++x & 63) != 0 || x >= solid.grid.nx) return;
        a.ahead = solid.bits[a.word + (x >> 6)];
        b.ahead = solid.bits[b.word + (x >> 6)];
        c.ahead = solid.bits[c.word + (x >> 6)];
        d.ahead = solid.bits[d.word + (x >> 6)];
    };
    advance();
    Costs behind = oblique, fallen = hn::Zero(tag), cost = fallen;
    advance();

    std::uint16_t* const first = field + (std::size_t{run.voxel} + 1) * cost_lanes;
    std::uint16_t* const end = first + std::size_t{run.length} * cost_lanes;
    for (std::uint16_t* at = first; at != end; at += cost_lanes) {
        const Costs old = hn::Load(tag, at), offered = hn::Min(old, level), onward = oblique;
        advance();
        cost = hn::Min(hn::Min(offered, oblique), behind);
        hn::Store(cost, tag, at);
        fallen = hn::Or(fallen, hn::Xor(cost, old));
        behind = hn::Min(onward, hn::SaturatedAdd(cost, face));
    }
    if (!seeded && hn::AllTrue(tag, hn::Eq(fallen, hn::Zero(tag)))) return false;
    for (std::uint16_t* at = end - cost_lanes; at != first;) {
        at -= cost_lanes;
        cost = hn::Min(hn::Load(tag, at), hn::SaturatedAdd(cost, face));
        hn::Store(cost, tag, at);
    }
    return true;
}

/// A row's dirty mask holds a bit for each row of its 3 × 3 neighbourhood that has changed since this row last read it.
constexpr std::uint16_t dirty_from(int dy, int dz) {
    return static_cast<std::uint16_t>(1 << (dy + 1 + 3 * (dz + 1)));
}

/// Visits the dirty rows, by `step_y` within `step_z`. Returns whether any cost fell.
bool sweep(const SolidView& solid, const RunTable& table, int step_y, int step_z, std::uint16_t* dirty,
           std::uint16_t* field) {
    const int ny = solid.grid.ny, nz = solid.grid.nz;
    const std::uint16_t handled = dirty_from(0, 0) | dirty_from(-step_y, 0) | dirty_from(-1, -step_z) |
                                  dirty_from(0, -step_z) | dirty_from(1, -step_z);
    bool any = false;
    for (int z = step_z > 0 ? 1 : nz - 2; z > 0 && z < nz - 1; z += step_z) {
        for (int y = step_y > 0 ? 1 : ny - 2; y > 0 && y < ny - 1; y += step_y) {
            const int row = y + ny * z, passed = row - ny * step_z;
            if ((dirty[row] & handled) == 0) continue;
            const bool seeded = (dirty[row] & dirty_from(0, 0)) != 0;
            dirty[row] &= ~handled;
            const int rows[4] = {row - step_y, passed, passed - 1, passed + 1};
            bool lowered_any = false;
            for (std::uint32_t run = table.starts[row]; run < table.starts[row + 1]; ++run) {
                lowered_any |= relax_run(solid, table.runs[run], rows, seeded, field);
            }
            if (!lowered_any) continue;
            any = true;
            for (int dz = -1; dz <= 1; ++dz) {
                for (int dy = -1; dy <= 1; ++dy) dirty[row + dy + ny * dz] |= dirty_from(-dy, -dz);
            }
            dirty[row] &= ~dirty_from(0, 0);
        }
    }
    return any;
}

void spread(const SolidView& solid, const RunTable& table, std::span<const std::uint32_t> seeded_rows,
            std::uint16_t* field) {
    std::vector<std::uint16_t> dirty(table.starts.size());
    for (const std::uint32_t row : seeded_rows) dirty[row] = dirty_from(0, 0);
    // Each of the four orders carries a path all the way along a limb that keeps its direction in y and z.
    constexpr int steps[4][2] = {{1, 1}, {-1, -1}, {-1, 1}, {1, -1}};
    for (int order = 0, quiet = 0; quiet < 4; order = (order + 1) % 4) {
        quiet = sweep(solid, table, steps[order][0], steps[order][1], dirty.data(), field) ? 0 : quiet + 1;
    }
}
