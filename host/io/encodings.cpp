#include "io/encodings.hpp"

#include <uriparser/Uri.h>
#include <utf8.h>

#include <boost/beast/core/detail/base64.hpp>
#include <cstring>

#include "io/refusal.hpp"

namespace sinew {

namespace base64 = boost::beast::detail::base64;

Bytes without_byte_order_mark(const Bytes& file) {
    if (utf8::starts_with_bom(file.data)) return file.slice(3);
    const bool big_endian = file.data.starts_with("\xFE\xFF");
    if (!big_endian && !file.data.starts_with("\xFF\xFE")) return file;
    std::u16string units(file.data.size() / 2 - 1, 0);
    std::memcpy(units.data(), file.data.data() + 2, 2 * units.size());
    for (char16_t& unit : units) unit = big_endian ? __builtin_bswap16(unit) : unit;
    // The start of a file may end between the halves of a surrogate pair.
    if (!units.empty() && utf8::internal::is_lead_surrogate(units.back())) units.pop_back();
    try {
        return bytes_of(utf8::utf16to8(units));
    } catch (const utf8::exception&) {
        refuse_input("", "it is not the UTF-16 text that it claims to be", "Save it as UTF-8.");
    }
}

bool is_utf8(std::string_view text) {
    return utf8::is_valid(text);
}

std::string as_utf8(std::string_view text) {
    // The library throws at a sequence that the text's end cuts off, so a byte of ours comes last.
    std::string valid = utf8::replace_invalid(std::string(text) + ' ');
    valid.pop_back();
    return valid;
}

std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return text;
}

std::string percent_decoded(std::string uri, bool plus_is_space) {
    uri.resize(uriUnescapeInPlaceExA(uri.data(), plus_is_space, URI_BR_DONT_TOUCH) - uri.data());
    return uri;
}

std::string percent_encoded(const std::string& bytes) {
    std::string uri(3 * bytes.size(), '\0');
    uri.resize(uriEscapeA(bytes.c_str(), uri.data(), URI_FALSE, URI_FALSE) - uri.data());
    return uri;
}

std::string to_base64(std::string_view data) {
    std::string text(base64::encoded_size(data.size()), '\0');
    base64::encode(text.data(), data.data(), data.size());
    return text;
}

std::optional<std::string> from_base64(std::string text) {
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\r' || letter == '\n'; });
    std::string data(base64::decoded_size(text.size() + 3), '\0');
    const auto [written, read] = base64::decode(data.data(), text.data(), text.size());
    if (text.find_first_not_of('=', read) != std::string::npos) return std::nullopt;
    data.resize(written);
    return data;
}

std::string image_media_type(std::string_view image) {
    const auto has = [&](std::size_t at, std::string_view mark) {
        return image.size() > at && image.substr(at).starts_with(mark);
    };
    if (has(0, "\x89PNG")) return "image/png";
    if (has(0, "\xFF\xD8\xFF")) return "image/jpeg";
    if (has(0, "RIFF") && has(8, "WEBP")) return "image/webp";
    if (has(0, "\xABKTX 20")) return "image/ktx2";
    if (has(4, "ftypavif")) return "image/avif";
    if (has(0, "DDS ")) return "image/vnd-ms.dds";
    return {};
}

}  // namespace sinew
