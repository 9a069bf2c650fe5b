#include "tools/cli/terminal.hpp"

#include <utf8.h>

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "tools/cli/proof_terminal.hpp"

namespace sinew::cli {
namespace {

/// A longer list would scroll the result away. The report has every line.
constexpr std::size_t most_listed = 8;

}  // namespace

std::size_t printable_length(std::string_view text) {
    const char* end = text.data();
    try {
        const char32_t code = utf8::next(end, text.data() + text.size());
        const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        const bool reorders_lines = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        return control || reorders_lines ? 0 : end - text.data();
    } catch (const utf8::exception&) {
        return 0;
    }
}

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        if (length > 0) {
            shown += text.substr(0, length);
        } else {
            constexpr std::string_view digits = "0123456789abcdef";
            const auto byte = static_cast<unsigned char>(text[0]);
            shown += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
        }
        text.remove_prefix(length > 0 ? length : 1);
    }
    return shown;
}

void print_line(const char* prefix, const std::string& text) {
    std::fprintf(stderr, "%s%s\n", prefix, printable(text).c_str());
}

std::string counted(std::size_t count, const std::string& noun) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits + " " + noun + (count == 1 ? "" : "s");
}

void print_list(const char* prefix, const std::vector<std::string>& lines) {
    for (std::size_t k = 0; k < lines.size() && k < most_listed; ++k) print_line(prefix, lines[k]);
    if (lines.size() > most_listed) {
        print_line("        ", "and " + std::to_string(lines.size() - most_listed) + " more, which --report lists.");
    }
}

void print_summary(const Report& report) {
    print_line("Read    ", report.input.string() + ": " + counted(report.triangles, "triangle"));
    print_list("Warning ", report.warnings);
    print_list("Dropped ", report.dropped);
    print_list("Changed ", report.changes);
    const bool only_tests = report.command == "test";
    const bool found = only_tests || report.command == "convert" || report.influences == 0;
    if (report.print) {
        const Vec3 size = report.print->size;
        std::fprintf(stderr, "Made    %s, %.1f by %.1f by %.1f mm\n", counted(report.print->solids, "solid").c_str(),
                     size.x, size.y, size.z);
    } else {
        print_line(found ? "Found   " : "Bound   ",
                   counted(report.skeleton.joints.size(), "joint") +
                       (found ? "" : ", at most " + std::to_string(report.influences) + " a vertex") + "; plan " +
                       report.plan);
    }
    print_diagnosis(report, only_tests);
    print_list("Clip    ", report.clips);
    if (report.output.empty()) return;
    std::fprintf(stderr, "Wrote   %s in %.2f s (%s, %s)\n", printable(report.output.string()).c_str(), report.seconds,
                 report.backend.c_str(), counted(report.threads, "thread").c_str());
}

void print_error(const Error& error) {
    print_line("sinew: ", (error.file().empty() ? "" : error.file() + ": ") + error.cause() + ".");
    print_line("       ", error.remedy());
}

}  // namespace sinew::cli
