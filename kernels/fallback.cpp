#include "kernels/fallback.hpp"

#include <utility>

namespace sinew {
namespace {

/// A handle that can be made again on another backend, since a GPU that has failed gives nothing back.
template <typename Handle>
class Remakeable : public Handle {
public:
    using Recipe = std::function<std::unique_ptr<Handle>(Backend&)>;

    explicit Remakeable(Recipe recipe) : recipe_(std::move(recipe)) {}
    Remakeable(Recipe recipe, const Backend& owner, std::unique_ptr<Handle> made)
        : recipe_(std::move(recipe)), owner_(&owner), made_(std::move(made)) {}

    const Handle& on(Backend& backend) const {
        if (owner_ != &backend) {
            made_ = recipe_(backend);
            owner_ = &backend;
        }
        return *made_;
    }

private:
    Recipe recipe_;
    mutable const Backend* owner_ = nullptr;
    mutable std::unique_ptr<Handle> made_;
};

/// A solid may outlive its mesh, so it is remade from its cells, which every caller asks for anyway.
struct ListedSolid final : Remakeable<Solid> {
    std::vector<std::uint32_t> cells;

    ListedSolid(const Grid& grid, Backend& owner, std::vector<std::uint32_t> all_cells, std::unique_ptr<Solid> made)
        : Remakeable([this, grid](Backend& b) { return b.voxelize(*b.stage({}, {}), grid, cells); }, owner,
                     std::move(made)),
          cells(std::move(all_cells)) {}
};

template <typename Handle>
const Handle& held_by(Backend& backend, const Handle& handle) {
    return dynamic_cast<const Remakeable<Handle>&>(handle).on(backend);
}

class FallbackBackend final : public Backend {
    template <typename Call>
    auto attempt(const Call& call) {
        if (!cpu_) {
            try {
                return call(*first_);
            } catch (const Error& error) {
                if (error.kind() != ErrorKind::backend) throw;
                cpu_ = make_cpu_backend();
                on_failure_(error);
            }
        }
        return call(*cpu_);
    }

    template <typename Handle>
    std::unique_ptr<Handle> make(typename Remakeable<Handle>::Recipe recipe) {
        auto handle = std::make_unique<Remakeable<Handle>>(std::move(recipe));
        attempt([&](Backend& b) { handle->on(b); });
        return handle;
    }

public:
    FallbackBackend(std::unique_ptr<Backend> first, std::function<void(const Error&)> on_failure)
        : first_(std::move(first)), on_failure_(std::move(on_failure)) {}

    [[nodiscard]] std::string name() const override { return (cpu_ ? cpu_ : first_)->name(); }

    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        return make<StagedMesh>([=](Backend& b) { return b.stage(points, triangles); });
    }

    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        return attempt([&](Backend& b) {
            auto solid = b.voxelize(held_by(b, mesh), grid, extra_cells);
            auto listed = b.cells(*solid);
            return std::make_unique<ListedSolid>(grid, b, std::move(listed), std::move(solid));
        });
    }

    std::vector<std::uint32_t> cells(const Solid& solid) override {
        return dynamic_cast<const ListedSolid&>(solid).cells;
    }

    std::vector<std::uint32_t> squared_depths(const Solid& solid) override {
        return attempt([&](Backend& b) { return b.squared_depths(held_by(b, solid)); });
    }

    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        return attempt([&](Backend& b) { return b.geodesics(held_by(b, solid), seeds, sources, probes); });
    }

    std::unique_ptr<Solution> solve(const LinearSystem& system) override {
        return make<Solution>([system](Backend& b) { return b.solve(system); });
    }

    std::vector<float> values(const Solution& solution) override {
        return attempt([&](Backend& b) { return b.values(held_by(b, solution)); });
    }

    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        return make<Solution>(
            [kept = std::vector(values.begin(), values.end()), columns](Backend& b) { return b.adopt(kept, columns); });
    }

    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        return attempt([&](Backend& b) { return b.strongest(held_by(b, solution), vertices, influences); });
    }

    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        return attempt([&](Backend& b) { return b.skin(held_by(b, mesh), weights, poses, joints); });
    }

    std::vector<Distortion> distortion(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                                       std::uint32_t joints) override {
        return attempt([&](Backend& b) { return b.distortion(held_by(b, mesh), weights, poses, joints); });
    }

private:
    std::unique_ptr<Backend> first_;  // Kept after it fails, because handles still point into it.
    std::unique_ptr<Backend> cpu_;
    std::function<void(const Error&)> on_failure_;
};

}  // namespace

std::unique_ptr<Backend> with_cpu_fallback(std::unique_ptr<Backend> first,
                                           std::function<void(const Error&)> on_failure) {
    return std::make_unique<FallbackBackend>(std::move(first), std::move(on_failure));
}

}  // namespace sinew
