#include "core/context.hpp"

#include <algorithm>

namespace sinew {

void Context::refuse(const std::string& cause, const std::string& remedy) const {
    throw Error(ErrorKind::bad_input, file, cause, remedy);
}

Context::StageTimer::StageTimer(Context& context, const std::string& name) : context_(context) {
    if (context.on_stage && !context.on_stage(name)) {
        throw Error(ErrorKind::cancelled, context.file, "the work was cancelled", "Run it again to finish it.");
    }
    auto& stages = context.stage_seconds;
    slot_ = std::ranges::find(stages, name, [](const auto& stage) { return stage.first; }) - stages.begin();
    if (slot_ == stages.size()) stages.emplace_back(name, 0.0);
    start_ = std::chrono::steady_clock::now();
}

Context::StageTimer::~StageTimer() {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    context_.stage_seconds[slot_].second += taken.count();
}

}  // namespace sinew
