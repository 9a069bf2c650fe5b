#include "tools/server/http.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "io/encodings.hpp"
#include "tools/server/documents.hpp"

namespace sinew::server {
namespace {

std::string decoded_part(std::string_view text, bool plus_is_space) {
    std::string bytes = percent_decoded(std::string(text), plus_is_space);
    if (bytes.size() + 2 * std::ranges::count(text, '%') != text.size() || bytes.find('\0') != std::string::npos) {
        throw Problem(400, "bad_request", "the URL has a broken escape, or a null character",
                      "Write a percent sign as %25.");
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
    throw storage_problem();
}

Response problem_response(const Problem& problem) {
    return {.status = problem.status,
            .type = problem_type,
            .body = dumped(problem_document(problem)),
            .headers = problem.headers};
}

void check_body_size(std::uint64_t bytes, std::uint64_t most) {
    if (bytes <= most) return;
    throw Problem(413, "too_large", "the body has more than the limit of " + std::to_string(most) + " bytes",
                  "Send less. For a model, the limit is the service's --max-upload.");
}

void read_target(std::string_view target, Request& request) {
    const std::size_t mark = std::min(target.find('?'), target.size());
    request.path = decoded_part(target.substr(0, mark), false);
    for (std::size_t start = mark + 1, end = 0; start < target.size(); start = end + 1) {
        end = std::min(target.find('&', start), target.size());
        const std::string_view pair = target.substr(start, end - start);
        if (pair.empty()) continue;
        const std::size_t sign = std::min(pair.find('='), pair.size());
        request.query.emplace(decoded_part(pair.substr(0, sign), true),
                              decoded_part(pair.substr(std::min(sign + 1, pair.size())), true));
    }
}

void read_decoded_body(const Request& request, std::uint64_t most, const std::function<void(std::string_view)>& take) {
    const std::string coding = lower_case(request.header("content-encoding"));
    if (coding.empty() || coding == "identity") return request.read_body(most, take);
    if (coding != "gzip" && coding != "x-gzip") {
        Problem problem(415, "bad_request", "the Content-Encoding is \"" + coding + "\"", "Send it plain, or as gzip.");
        problem.headers["Accept-Encoding"] = "gzip";
        throw problem;
    }
    constexpr int gzip_window_bits = 16 + MAX_WBITS;
    z_stream stream{};
    if (inflateInit2(&stream, gzip_window_bits) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> cleanup(&stream, inflateEnd);
    const auto refuse = [](const std::string& fault) {
        throw Problem(400, "bad_request", "the gzip body is " + fault, "Send it again, or with no Content-Encoding.");
    };
    int status = Z_OK;
    std::uint64_t total = 0;
    std::array<char, 1 << 16> block;
    request.read_body(most, [&](std::string_view piece) {
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(piece.data()));
        stream.avail_in = static_cast<uInt>(piece.size());
        while (stream.avail_in > 0) {
            if (status == Z_STREAM_END) inflateReset(&stream);  // A gzip file may have several members.
            stream.next_out = reinterpret_cast<Bytef*>(block.data());
            stream.avail_out = block.size();
            status = inflate(&stream, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END) refuse("damaged");
            const std::size_t count = block.size() - stream.avail_out;
            check_body_size(total += count, most);
            take({block.data(), count});
        }
    });
    if (status != Z_STREAM_END) refuse("cut short");
}

}  // namespace sinew::server
