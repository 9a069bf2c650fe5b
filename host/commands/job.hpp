// What every job shares: its files, backend, threads, progress, errors and report.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "commands/profiles/delivery.hpp"
#include "core/context.hpp"
#include "io/model.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

class BackendSlot;

/// One run of one command. Name its files with `will_read` and `will_write` before the work, so that a mistake in
/// them costs no time and leaves no file.
class Job {
public:
    /// `output` is empty for a job that writes no model.
    Job(const std::string& command, const std::filesystem::path& input, const std::filesystem::path& output,
        RunOptions run, FileOptions files);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    /// Runs `work` on the job's threads, then writes the side files and the report. Throws nothing but `Error`.
    /// After a GPU fault `work` runs again on the CPU, so it must assign its results and not append to them.
    Report run(const std::function<void()>& work);

    /// Each refuses an output that cannot be written, or that is an input or another output. An empty name is ignored.
    void will_read(const std::filesystem::path& file);
    void will_write(const std::filesystem::path& file);

    /// Refuses an output whose format is unknown or cannot carry the profile. Every job that writes a model calls it.
    void will_deliver(const DeliveryOptions& options = {});

    /// Reads the input.
    Model read_input();

    /// Records the size of a mesh that is in memory already. `BackendChoice::automatic` may move to a GPU here.
    void will_work_on(const Mesh& mesh);

    /// Runs `work` on another model, such as one whose skeleton is to be fitted. Errors in it name that file, not the
    /// input.
    void with_other(const std::filesystem::path& file, const std::function<void(const Asset&)>& work);

    /// Writes what `make` returns to the output, under its profile. All of that counts as the stage "write".
    void write_output(const std::function<Asset()>& make);

    /// Keeps a side file until the work has succeeded.
    void write_last(const std::filesystem::path& file, std::string content);

    /// Puts the rig's plan and skeleton in the report.
    void describe(const Rig& rig);

    Context context;
    Report report;
    Delivery delivery;  ///< Set by `will_deliver`.

private:
    Asset read(const std::filesystem::path& file);
    void finish();
    [[noreturn]] void fail(const Error& error) const;

    RunOptions run_;
    BackendSlot* backend_ = nullptr;  ///< While `work` runs.
    FileOptions files_;
    std::vector<std::filesystem::path> inputs_, outputs_, written_;
    std::vector<std::pair<std::filesystem::path, std::string>> side_files_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    float fraction_ = 0;
};

}  // namespace sinew
