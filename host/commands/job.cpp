#include "commands/job.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "commands/auto_backend/backend_trial.hpp"
#include "io/gltf/skin/likely_output.hpp"
#include "kernels/backend.hpp"
#include "kernels/backend_choice.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// The rough share of a long job that is done when a stage begins. Other stages leave the bar where it is.
constexpr std::array<std::pair<std::string_view, float>, 5> stage_starts = {
    {{"weld", 0.15F}, {"voxelize", 0.4F}, {"skeleton", 0.5F}, {"weights", 0.55F}, {"write", 0.85F}}};

}  // namespace

Job::Job(std::string command, const std::filesystem::path& input, std::filesystem::path output, RunOptions run,
         FileOptions files)
    : context{.file = input.string()},
      command_(std::move(command)),
      input_(input),
      output_(std::move(output)),
      run_(std::move(run)),
      files_(std::move(files)) {
    if (!run_.on_progress) return;
    context.on_stage = [this](const std::string& stage) {
        for (const auto& [name, start] : stage_starts) {
            if (name == stage) fraction_ = std::max(fraction_, start);
        }
        return run_.on_progress({stage, fraction_});
    };
}

void Job::execute(const std::function<void()>& work) {
    try {
        if (run_.threads < 0) context.refuse("the number of threads is negative", "Give 0 to use every core.");
        run_on_backend(run_, [&](Backend& backend, const std::string& note) {
            card_.reset();
            backend_note = note;
            context.backend = &backend;
            context.warnings.clear();
            inputs_.clear();
            outputs_.clear();
            side_files_.clear();
            will_read(input_);
            will_write(output_);
            will_write(files_.report);
            with_threads(run_.threads, work);
        });
        for (const auto& [file, content] : side_files_) {
            write_file(file, content);
            written_.push_back(file);
        }
    } catch (const Error& error) {
        fail(error);
    } catch (const std::bad_alloc&) {
        fail({ErrorKind::internal, context.file, "there is not enough memory", "Free some, or use a lighter mesh."});
    } catch (const std::exception& error) {
        fail({ErrorKind::internal, context.file, error.what(), "This is a fault in sinew; please report it."});
    }
}

void Job::will_read(const std::filesystem::path& file) {
    if (file.empty()) return;
    inputs_.push_back(file);
    for (const std::filesystem::path& output : outputs_) check_output(output, {&file, 1});
}

void Job::will_write(const std::filesystem::path& file) {
    if (file.empty()) return;
    check_output(file, inputs_);
    if (std::ranges::any_of(outputs_, [&](const auto& output) { return same_file(output, file); })) {
        throw Error(ErrorKind::bad_input, file.string(), "it is named for two outputs", "Give each its own name.");
    }
    outputs_.push_back(file);
}

void Job::will_deliver(const DeliveryOptions& options) {
    delivery = plan_delivery(output_, options);
}

Asset Job::read_with_sources() {
    Asset asset = read_asset(context, context.file, files_.texture_folders);
    for (const std::filesystem::path& source : source_files(asset)) will_read(source);
    return asset;
}

Asset Job::read() {
    return context.stage("read", [&] { return read_with_sources(); });
}

Model Job::read_input() {
    Model model = context.stage("read", [&] { return model_of(context, read_with_sources()); });
    will_work_on(model.mesh);
    return model;
}

void Job::will_work_on(const Mesh& mesh) {
    vertices_ = mesh.points.size();
    triangles_ = mesh.triangles.size();
    if (backend_note.empty()) card_ = trusted_card(run_, triangles_);
    if (card_) context.backend = card_.get();
}

void Job::write_ahead(const Model& model) {
    // No more than a disk writes while the weights are found, so that a wrong guess costs no time.
    constexpr std::size_t fixed_bytes = 8 << 20, bytes_per_triangle = 40;
    if (thread_count() < 2 || delivery.format->extension != ".glb" || delivery.profile != nullptr) return;
    const std::size_t most_bytes = fixed_bytes + bytes_per_triangle * model.mesh.triangles.size();
    draft_ = std::async([output = output_, asset = model.asset, most_bytes] {
        try {
            return draft_of(output, likely_glb_parts(asset, most_bytes));
        } catch (const std::exception&) {
            return Draft{};  // If the fault is real, writing the output meets it again.
        }
    });
}

Export Job::write_output(Export model) {
    context.stage("write", [&] {
        const std::vector<EncodedFile> files = deliver(context, delivery, model);
        for (const EncodedFile& file : std::span(files).subspan(1)) will_write(file.path);
        for (const auto& [path, parts] : files) {
            std::vector<std::string_view> views(parts.size());
            std::ranges::transform(parts, views.begin(), &Bytes::data);
            write_file(path, views, draft_.valid() ? draft_.get() : Draft{});
            written_.push_back(path);
        }
    });
    return model;
}

void Job::write_last(const std::filesystem::path& file, std::string content) {
    side_files_.emplace_back(file, std::move(content));
}

Report Job::report(const Export& model, Report results) {
    results.command = command_;
    results.input = input_;
    results.output = output_;
    results.sources = inputs_;
    results.backend = context.backend->name();
    results.backend_note = backend_note;
    results.threads = thread_count();
    results.vertices = vertices_;
    results.triangles = triangles_;
    if (delivery.profile != nullptr) results.profile = delivery.profile->name;
    results.plan = name_of(model.plan);
    if (results.method.empty() && model.plan == Plan::mechanical && model.influences > 0) results.method = "rigid";
    results.influences = model.influences;
    results.skeleton = model.skeleton;
    results.articulations = model.articulations;
    results.print = model.print;
    results.clips = model.clips;
    results.one_shots = model.one_shots;
    results.changes = model.changes;
    results.dropped = model.dropped;
    results.warnings = context.warnings;
    for (const auto& [name, seconds] : context.stage_seconds) results.stages.push_back({name, seconds});
    results.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (!files_.report.empty()) write_last(files_.report, to_json(results));
    return results;
}

void Job::fail(const Error& error) const {
    std::string remedy = error.remedy();
    if (written_.empty() && !output_.empty()) remedy += " Nothing was written.";
    for (const std::filesystem::path& file : written_) remedy += " \"" + file.string() + "\" was written in full.";
    throw Error(error.kind(), error.file(), error.cause(), remedy);
}

}  // namespace sinew
