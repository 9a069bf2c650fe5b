// What every job shares: its files, backend, threads, progress, errors and report.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "commands/profiles/delivery.hpp"
#include "core/context.hpp"
#include "io/model.hpp"
#include "io/output_file.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// One run of one command. Name its files with `will_read` and `will_write` before the work, so that a mistake in
/// them costs no time and leaves no file.
class Job {
public:
    /// `output` is empty for a job that writes no model.
    Job(std::string command, const std::filesystem::path& input, std::filesystem::path output, RunOptions run,
        FileOptions files);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    /// Runs `work` on the job's threads, then writes the side files. Throws nothing but `Error`. After a GPU fault
    /// `work` runs again on the CPU, so it must keep nothing from one run to the next.
    void execute(const std::function<void()>& work);

    /// Likewise, and returns the result of `work`.
    template <typename Work>
    auto run(const Work& work) {
        decltype(work()) result;
        execute([&] { result = work(); });
        return result;
    }

    /// Each refuses an output that cannot be written, or that is an input or another output. An empty name is ignored.
    void will_read(const std::filesystem::path& file);
    void will_write(const std::filesystem::path& file);

    /// Refuses an output whose format is unknown or cannot carry the profile. Every job that writes a model calls it.
    void will_deliver(const DeliveryOptions& options = {});

    /// Reads the input.
    Model read_input();

    /// Records the size of a mesh that is in memory already. `BackendChoice::automatic` may move to a GPU here.
    void will_work_on(const Mesh& mesh);

    /// Reads the context's file. Within an `OtherFile` that is another model, such as one whose skeleton is to be
    /// fitted.
    Asset read();

    /// For a job that gives the model new weights: another thread puts what will stay of it on the disk meanwhile.
    void write_ahead(const Model& model);

    /// Writes the model to the output, under its profile, and returns it as it was written.
    Export write_output(Export model);

    /// Keeps a side file until the work has succeeded.
    void write_last(const std::filesystem::path& file, std::string content);

    /// A command's last step: completes its own `results` with those of `model`, and with how the job ran.
    Report report(const Export& model, Report results = {});

    Context context;
    Delivery delivery;         ///< Set by `will_deliver`.
    std::string backend_note;  ///< Empty unless this is the run after a GPU fault.

private:
    Asset read_with_sources();
    [[noreturn]] void fail(const Error& error) const;

    std::string command_;
    std::filesystem::path input_, output_;
    RunOptions run_;
    FileOptions files_;
    std::shared_ptr<Backend> card_;  ///< The GPU to which the job moved once the size of its work was known.
    std::size_t vertices_ = 0, triangles_ = 0;
    std::vector<std::filesystem::path> inputs_, outputs_, written_;
    std::vector<std::pair<std::filesystem::path, std::string>> side_files_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    float fraction_ = 0;
    std::future<Draft> draft_;
};

/// Within its scope, the context's file is another than the input, and errors name that one.
class OtherFile {
public:
    OtherFile(Context& context, const std::filesystem::path& file)
        : context_(context), input_(std::exchange(context.file, file.string())) {}
    ~OtherFile() { context_.file = std::move(input_); }

private:
    Context& context_;
    std::string input_;
};

}  // namespace sinew
