// libFuzzer's entry points. tools/fuzz names the target and a folder for its files in the environment.
#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <vector>

#include "tests/fuzz/fuzz_targets.hpp"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr std::string_view strange_values[] = {
    "null", "true", "\"\"", "[]",  "{}",   "[0]",  "[[]]", "[{}]",  "-1",    "0",     "0",          "1",         "1",
    "2",    "3",    "4",    "0.5", "1e17", "1e30", "1e39", "1e300", "1e-30", "65536", "2147483648", "4294967296"};

/// Each JSON value in the text, and each member with its key. It need not be valid.
struct JsonSpans {
    std::vector<std::string_view> values, members;

    explicit JsonSpans(std::string_view text) {
        struct Open {
            std::size_t member, value;
        };
        std::vector<Open> open;
        bool quoted = false;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const char letter = text[at];
            quoted = quoted != (letter == '"');
            if (quoted) continue;
            if (letter == '{' || letter == '[') open.push_back({at + 1, at + 1});
            if (open.empty()) continue;
            if (letter == ':') open.back().value = at + 1;
            if (letter != ',' && letter != '}' && letter != ']') continue;
            values.push_back(text.substr(open.back().value, at - open.back().value));
            members.push_back(text.substr(open.back().member, at - open.back().member));
            open.back() = {at + 1, at + 1};
            if (letter != ',') open.pop_back();
        }
    }
};

/// Replaces a value, or removes or copies a member. Empty if the text has none.
std::string with_json_changed(std::string_view text, std::minstd_rand& random) {
    const JsonSpans spans(text);
    if (spans.values.empty()) return {};
    const auto any = [&](const auto& items) { return items[random() % std::size(items)]; };
    const auto with = [&](std::string_view old, std::size_t size, std::string_view fresh) {
        return std::string(text).replace(old.data() - text.data(), size, fresh);
    };
    const std::string_view value = any(spans.values), member = any(spans.members);
    switch (random() % 6) {
        case 0:
            return with(value, value.size(), any(spans.values));
        case 1:
            return with(member, 0, std::string(random() % 2 ? member : any(spans.members)) + ',');
        case 2:
            return with(member, member.size() + (text[member.end() - text.begin()] == ','), "");
        default:
            return with(value, value.size(), any(strange_values));
    }
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
/// At its limit of processor time, a run ends as it does when it is interrupted: with its figures.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
    std::signal(SIGXCPU, [](int) { std::raise(SIGINT); });
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char *const target = std::getenv("SINEW_FUZZ_TARGET"), *const folder =
                                                                            std::getenv("SINEW_FUZZ_FOLDER");
    sinew::fuzz::accepts(target, {data, data + size}, folder);
    return 0;
}

/// A change of bytes seldom leaves JSON valid, so two changes in three are of whole values.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
    std::minstd_rand random(seed);
    if (size > 0 && data[0] == '{' && random() % 3 > 0) {
        const std::string changed = with_json_changed({reinterpret_cast<const char*>(data), size}, random);
        if (!changed.empty() && changed.size() <= most) return std::ranges::copy(changed, data).out - data;
    }
    return LLVMFuzzerMutate(data, size, most);
}
// NOLINTEND(readability-identifier-naming)
