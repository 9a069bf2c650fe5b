#include "tools/server/content_coding.hpp"

#include <zlib.h>

#include <array>

#include "io/encodings.hpp"

namespace sinew::server {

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
