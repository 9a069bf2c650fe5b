#include "sinew/method.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "kernels/backend.hpp"
#include "skinning/binding.hpp"
#include "skinning/methods/methods.hpp"
#include "skinning/sparse_entries.hpp"
#include "skinning/voxel_queries.hpp"

namespace sinew {
namespace {

/// Checks what a method from outside asks for, and passes it to the stages.
class TaskContext final : public MethodContext {
public:
    TaskContext(const BindingTask& task, std::string name) : task_(task), name_(std::move(name)) {}

    [[nodiscard]] std::span<const Vec3> points() const override { return task_.surface.points; }
    [[nodiscard]] std::span<const Triangle> triangles() const override { return task_.surface.triangles; }
    [[nodiscard]] const Skeleton& skeleton() const override { return task_.skeleton; }

    [[nodiscard]] double parameter(const std::string& name) const override {
        require(task_.settings.contains(name), fmt::format("asked for \"{}\", which is none of its parameters", name));
        return task_.settings.at(name);
    }

    VoxelBody voxelize(int resolution) override {
        require(resolution == 0 || (resolution >= coarsest_resolution && resolution <= finest_resolution),
                fmt::format("asked for a resolution that is not 0 or from {} to {}", coarsest_resolution,
                            finest_resolution));
        own_.reset();
        if (resolution > 0) own_ = sinew::voxelize(task_.context, task_.surface, resolution);
        return voxel_body(volume());
    }

    std::vector<std::uint32_t> nearest_voxels(std::span<const Vec3> places) override {
        require(std::ranges::all_of(places, [](Vec3 place) { return std::isfinite(squared_length(place)); }),
                "asked for the voxel at a place that is not finite");
        std::vector<std::uint32_t> voxels(places.size());
        std::ranges::transform(places, voxels.begin(), [this](Vec3 place) { return volume().nearest_voxel(place); });
        return voxels;
    }

    std::vector<float> geodesics(std::span<const std::uint32_t> voxels) override {
        require(voxels.empty() || std::ranges::max(voxels) < volume().cells.size(),
                "named a voxel that does not exist");
        return joint_distances(task_.context, volume(), task_.skeleton, voxels);
    }

    std::vector<float> solve(std::span<const MatrixEntry> matrix, std::span<const double> right_sides,
                             std::uint32_t columns, bool bounded) override {
        require(columns > 0 && !right_sides.empty() && right_sides.size() % columns == 0,
                "gave right sides that are not whole rows");
        const auto rows = static_cast<std::uint32_t>(right_sides.size() / columns);
        std::vector<SparseEntries> entries(rows);
        for (const auto& [row, column, value] : matrix) {
            require(row < rows && column < rows,
                    "gave a matrix with more rows or columns than its right sides have rows");
            entries[row].emplace_back(column, value);
        }
        LinearSystem system{.matrix = {.columns = rows}, .right_sides = {.columns = columns}};
        for (std::size_t row = 0; row < rows; ++row) {
            append_row(entries[row], system.matrix);
            for (std::uint32_t column = 0; column < columns; ++column) {
                const double value = right_sides[row * columns + column];
                if (value != 0) entries[row].emplace_back(column, value);
            }
            append_row(entries[row], system.right_sides);
        }
        require(equals_its_transpose(system.matrix), "gave a matrix that is not symmetric and finite");
        if (bounded) system.bounds = Bounds{0, 1};
        try {
            return task_.context.backend->values(*task_.context.backend->solve(system));
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::internal) throw;
            refuse("could not solve: " + error.cause());
        }
    }

    /// Checks the method's result, and cuts it to the strongest joints.
    [[nodiscard]] Weights cut(std::vector<float> table) const {
        const std::vector<Joint>& joints = task_.skeleton.joints;
        if (table.size() != points().size() * joints.size()) {
            refuse(fmt::format("returned {} weights for {} points and {} joints", table.size(), points().size(),
                               joints.size()));
        }
        const bool any_deforms = std::ranges::any_of(joints, &Joint::deforms);
        std::vector<Blend> blends;
        for (std::uint32_t point = 0; point < points().size(); ++point) {
            const std::span<float> row = std::span(table).subspan(point * joints.size(), joints.size());
            require(std::ranges::all_of(row, [](float weight) { return std::isfinite(weight); }),
                    "returned a weight that is NaN or infinite");
            for (std::size_t joint = 0; joint < row.size(); ++joint) {
                if (any_deforms && !joints[joint].deforms) row[joint] = 0;
            }
            if (std::ranges::max(row) <= 0) refuse(fmt::format("left point {} without weight", point));
            blends.push_back({{point, point, point}, {1, 0, 0}});
        }
        Backend& backend = *task_.context.backend;
        return backend.strongest(*backend.adopt(table, joints.size()), blends, task_.influences);
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        task_.context.refuse(fmt::format("the method {} {}", name_, fault), "Correct the method, or choose another.");
    }

private:
    void require(bool condition, std::string_view fault) const {
        if (!condition) refuse(fault);
    }
    [[nodiscard]] const Volume& volume() const { return own_ ? *own_ : task_.volume; }

    const BindingTask& task_;
    std::string name_;
    std::optional<Volume> own_;
};

WeightSolution run_outside_method(const Method& method, const BindingTask& task) {
    TaskContext context(task, method.name);
    try {
        Weights weights = context.cut(method.weigh(context));
        return {.direct = std::move(weights)};
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        context.refuse(fmt::format("failed: {}", error.what()));
    } catch (...) {
        context.refuse("threw something that is no exception");
    }
}

/// Names stand in command lines, between colons, commas and equals signs.
void check_method_word(const std::string& word) {
    if (!word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos) return;
    throw Error(ErrorKind::bad_input, "", fmt::format("\"{}\" cannot name a method or a parameter", word),
                "Use lower-case letters, digits and hyphens.");
}

}  // namespace

void add_method(const Method& method) {
    check_method_word(method.name);
    BindingMethod entry{.name = method.name, .summary = method.summary};
    for (const auto& [name, meaning, preset, least, most] : method.parameters) {
        check_method_word(name);
        if (!(least <= preset && preset <= most)) {
            throw Error(ErrorKind::bad_input, "",
                        fmt::format("the preset of the parameter {} is out of its range", name),
                        "Give its preset, then its least and its greatest value.");
        }
        entry.settings.push_back({name, meaning, preset, least, most});
    }
    if (method.weigh) entry.run = [method](const BindingTask& task) { return run_outside_method(method, task); };
    add_binding_method(std::move(entry));
}

void load_methods(const std::filesystem::path& library) {
    const auto refuse = [&](const std::string& cause) {
        throw Error(ErrorKind::bad_input, library.string(), cause,
                    "Give a shared library, built for this version of sinew, whose sinew_add_methods adds a method.");
    };
    static std::recursive_mutex guard;
    static std::set<void*> loaded;
    const std::lock_guard lock(guard);
    // With a folder in its name, the system's own libraries are not searched. It stays loaded, as its methods do.
    void* const handle = dlopen((std::filesystem::path(".") / library).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) refuse(fmt::format("it cannot be loaded ({})", dlerror()));
    if (loaded.contains(handle)) return;
    auto* const add_all = reinterpret_cast<void (*)()>(dlsym(handle, "sinew_add_methods"));
    const std::size_t before = binding_methods().size();
    try {
        if (add_all != nullptr) add_all();
    } catch (const Error& error) {
        throw Error(error.kind(), library.string(), error.cause(), error.remedy());
    } catch (const std::exception& error) {
        refuse(fmt::format("it failed ({})", error.what()));
    }
    if (binding_methods().size() == before) refuse("it adds no method");
    loaded.insert(handle);
}

}  // namespace sinew
