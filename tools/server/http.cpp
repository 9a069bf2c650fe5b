#include "tools/server/http.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "tools/server/documents.hpp"

namespace sinew::server {
namespace {

std::string percent_decoded(std::string_view text, bool plus_is_space) {
    std::string bytes;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto byte = static_cast<unsigned char>(plus_is_space && text[at] == '+' ? ' ' : text[at]);
        if (byte == '%') {
            const char* const digits = text.data() + at + 1;
            at += 2;
            if (at >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2 || byte == 0) {
                throw Problem(400, "bad_request", "the URL has a broken escape, or a null character",
                              "Write a percent sign as %25.");
            }
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

}  // namespace

std::string Request::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

std::string Request::parameter(const std::string& name) const {
    const auto found = query.find(name);
    return found == query.end() ? "" : found->second;
}

Response file_response(const std::filesystem::path& file, const std::string& type) {
    std::FILE* const opened = std::fopen(file.c_str(), "rbe");
    if (opened != nullptr) return {.type = type, .file = {opened, [](std::FILE* it) { std::fclose(it); }}};
    if (errno == ENOENT) throw Problem(404, "not_found", "the file has gone", "Upload it or make it again.");
    throw storage_problem(farm::last_system_error());
}

Response problem_response(const Problem& problem) {
    return {.status = problem.status,
            .type = problem_type,
            .body = dumped(problem_document(problem)),
            .headers = problem.headers};
}

void read_target(std::string_view target, Request& request) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    request.path = percent_decoded(target.substr(0, mark), false);
    for (std::size_t start = mark + 1, end = 0; start < target.size(); start = end + 1) {
        end = std::min(target.find('&', start), target.size());
        const std::string_view pair = target.substr(start, end - start);
        if (pair.empty()) continue;
        const std::size_t sign = std::min(pair.find('='), pair.size());
        request.query.emplace(percent_decoded(pair.substr(0, sign), true),
                              percent_decoded(pair.substr(std::min(sign + 1, pair.size())), true));
    }
}

std::string percent_encoded(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789ABCDEF", unreserved = "-._~";
    std::string text;
    for (const char letter : bytes) {
        const auto byte = static_cast<unsigned char>(letter);
        if (std::isalnum(byte) != 0 || unreserved.find(letter) != std::string_view::npos) {
            text += letter;
        } else {
            text += {'%', digits[byte >> 4], digits[byte & 15]};
        }
    }
    return text;
}

std::string in_lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

}  // namespace sinew::server
