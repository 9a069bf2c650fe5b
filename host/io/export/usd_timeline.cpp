#include <cmath>

#include "io/export/usd_parts.hpp"

namespace sinew {
namespace {

/// Whole frames come out whole.
double frames_in(double seconds, int rate) {
    return std::round(seconds * rate * 1e6) / 1e6;
}

}  // namespace

UsdTimeline::UsdTimeline(const ExportScene& scene) : scene_(scene) {
    for (const SampledClip& clip : scene.clips) {
        starts_.push_back(starts_.empty() ? 0 : std::ceil(end_) + 1);
        end_ = starts_.back() + frames_in(clip.times.back(), scene.frame_rate);
    }
}

void UsdTimeline::write_metadata(UsdText& usd) const {
    if (!starts_.empty()) {
        usd.line("timeCodesPerSecond = " + usd_value(scene_.frame_rate));
        usd.line("framesPerSecond = " + usd_value(scene_.frame_rate));
        usd.line("startTimeCode = 0");
        usd.line("endTimeCode = " + usd_value(end_));
    }
    if (starts_.empty() && scene_.copyright.empty()) return;
    usd.open("customLayerData = {");
    if (!scene_.copyright.empty()) usd.line("string copyright = " + usd_value(scene_.copyright));
    usd.open("dictionary clips = {");
    for (std::size_t k = 0; k < starts_.size(); ++k) {
        const double end = starts_[k] + frames_in(scene_.clips[k].times.back(), scene_.frame_rate);
        usd.line("double2 " + usd_value(scene_.clips[k].name) + " = (" + usd_value(starts_[k]) + ", " + usd_value(end) +
                 ')');
    }
    usd.close();
    usd.close();
}

void UsdTimeline::write(UsdText& usd, const std::string& attribute,
                        const std::function<std::string(const SampledClip*, std::size_t)>& value) const {
    const std::string rest = value(nullptr, 0);
    usd.line(attribute + " = " + rest);
    std::vector<std::pair<double, std::string>> samples;
    for (std::size_t index = 0; index < starts_.size(); ++index) {
        const SampledClip& clip = scene_.clips[index];
        for (std::size_t k = 0; k < clip.times.size(); ++k) {
            std::string now = value(&clip, k);
            // Of three samples in a row with one value, the middle one is redundant.
            const std::size_t count = samples.size();
            if (count >= 2 && samples[count - 1].second == now && samples[count - 2].second == now) samples.pop_back();
            samples.emplace_back(starts_[index] + frames_in(clip.times[k], scene_.frame_rate), std::move(now));
        }
    }
    if (samples.empty() || (samples.size() <= 2 && samples.front().second == rest && samples.back().second == rest))
        return;
    usd.open(attribute + ".timeSamples = {");
    for (const auto& [frame, text] : samples) usd.line(usd_value(frame) + ": " + text + ',');
    usd.close();
}

}  // namespace sinew
