#include "commands/job.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "commands/auto_backend/backend_trial.hpp"
#include "io/gltf/document.hpp"
#include "io/output_file.hpp"
#include "kernels/backend.hpp"
#include "kernels/backend_choice.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// The rough share of a long job that is done when a stage begins. Other stages leave the bar where it is.
constexpr std::array<std::pair<std::string_view, float>, 5> stage_starts = {
    {{"weld", 0.15F}, {"voxelize", 0.4F}, {"skeleton", 0.5F}, {"weights", 0.55F}, {"write", 0.85F}}};

}  // namespace

/// Holds the GPU to which a job may move once the size of its work is known.
class BackendSlot {
public:
    bool open = true;
    std::unique_ptr<Backend> card;
};

Job::Job(const std::string& command, const std::filesystem::path& input, const std::filesystem::path& output,
         RunOptions run, FileOptions files)
    : context{.file = input.string()},
      report{.command = command, .input = input, .output = output, .plan = "other"},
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

Report Job::run(const std::function<void()>& work) {
    try {
        if (run_.threads < 0) context.refuse("the number of threads is negative", "Give 0 to use every core.");
        run_on_backend(run_, [&, blank = report](Backend& backend, const std::string& note) {
            BackendSlot slot{.open = note.empty()};
            backend_ = &slot;
            report = blank;
            report.backend = backend.name();
            report.backend_note = note;
            context.backend = &backend;
            context.warnings.clear();
            inputs_.clear();
            outputs_.clear();
            side_files_.clear();
            will_read(report.input);
            will_write(report.output);
            will_write(files_.report);
            with_threads(run_.threads, [&] {
                report.threads = thread_count();
                work();
            });
        });
        finish();
    } catch (const Error& error) {
        fail(error);
    } catch (const std::bad_alloc&) {
        fail({ErrorKind::internal, context.file, "there is not enough memory", "Free some, or use a lighter mesh."});
    } catch (const std::exception& error) {
        fail({ErrorKind::internal, context.file, error.what(), "This is a fault in sinew; please report it."});
    }
    return std::move(report);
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
    delivery = plan_delivery(report.output, options);
}

Asset Job::read(const std::filesystem::path& file) {
    Asset asset = read_asset(context, file, files_.texture_folders);
    for (const std::filesystem::path& source : asset.document->sources) will_read(source);
    return asset;
}

Model Job::read_input() {
    Model model = context.stage("read", [&] { return model_of(context, read(report.input)); });
    will_work_on(model.mesh);
    return model;
}

void Job::will_work_on(const Mesh& mesh) {
    report.vertices = mesh.points.size();
    report.triangles = mesh.triangles.size();
    if (!std::exchange(backend_->open, false)) return;
    backend_->card = trusted_card(run_, report.triangles);
    if (!backend_->card) return;
    context.backend = backend_->card.get();
    report.backend = context.backend->name();
}

void Job::with_other(const std::filesystem::path& file, const std::function<void(const Asset&)>& work) {
    context.file = file.string();
    work(context.stage("read", [&] { return read(file); }));
    context.file = report.input.string();
}

void Job::write_output(const std::function<Asset()>& make) {
    if (delivery.format == nullptr) will_deliver();
    context.stage("write", [&] {
        const std::vector<EncodedFile> files = deliver(context, make(), delivery, report);
        for (const EncodedFile& file : std::span(files).subspan(1)) will_write(file.path);
        for (const auto& [path, parts] : files) {
            std::vector<std::string_view> views(parts.size());
            std::ranges::transform(parts, views.begin(), &Bytes::data);
            write_file(path, views);
            written_.push_back(path);
        }
    });
}

void Job::write_last(const std::filesystem::path& file, std::string content) {
    side_files_.emplace_back(file, std::move(content));
}

void Job::describe(const Rig& rig) {
    report.plan = name_of(rig.plan == Plan::none ? Plan::other : rig.plan);
    report.skeleton = rig.skeleton;
    if (rig.plan != Plan::mechanical) return;
    report.method = "rigid";
    report.influences = 1;
}

void Job::finish() {
    report.warnings = context.warnings;
    report.sources = inputs_;
    for (const auto& [name, seconds] : context.stage_seconds) report.stages.push_back({name, seconds});
    report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (!files_.report.empty()) write_last(files_.report, to_json(report));
    for (const auto& [file, content] : side_files_) {
        write_file(file, content);
        written_.push_back(file);
    }
}

void Job::fail(const Error& error) const {
    std::string remedy = error.remedy();
    if (written_.empty() && !report.output.empty()) remedy += " Nothing was written.";
    for (const std::filesystem::path& file : written_) remedy += " \"" + file.string() + "\" was written in full.";
    throw Error(error.kind(), error.file(), error.cause(), remedy);
}

}  // namespace sinew
