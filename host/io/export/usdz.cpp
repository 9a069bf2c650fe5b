// USDZ is a zip archive with no compression, in which each file's data starts at a multiple of 64 bytes.
#include <array>
#include <cstdint>

#include "io/export/writers.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

std::string zip_field(std::size_t value, int size) {
    check_limit(value, (std::size_t{1} << 8 * size) - 1,
                size == 2 ? "files to put in one USDZ" : "bytes to write in one USDZ");
    std::string field;
    for (int k = 0; k < size; ++k) field += static_cast<char>(value >> 8 * k);
    return field;
}

std::uint32_t zip_checksum(std::string_view data) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> remainders{};
        for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
            std::uint32_t& rest = remainders[byte] = byte;
            for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1) ^ (rest % 2 == 1 ? 0xEDB88320 : 0);
        }
        return remainders;
    }();
    std::uint32_t sum = ~0U;
    for (const unsigned char byte : data) sum = table[(sum ^ byte) % 256] ^ (sum >> 8);
    return ~sum;
}

}  // namespace

std::vector<Bytes> encode_usdz(Context& context, const Asset& asset) {
    constexpr std::size_t alignment = 64, version = 10, first_day = 0x21, padding_field = 0x1986;
    std::vector<NamedBytes> files = encode_usd(context, asset, "textures/");
    files[0].name = "model.usda";
    std::vector<Bytes> parts;
    std::string directory;
    std::size_t offset = 0;
    for (const auto& [name, content] : files) {
        const std::string size = zip_field(content.data.size(), 4);
        std::string entry = zip_field(version, 2) + std::string(6, '\0') + zip_field(first_day, 2);
        entry.append(zip_field(zip_checksum(content.data), 4))
            .append(size)
            .append(size)
            .append(zip_field(name.size(), 2));
        directory.append("PK\1\2").append(zip_field(version, 2)).append(entry).append(12, '\0');
        directory.append(zip_field(offset, 4)).append(name);

        std::string header = "PK\3\4" + entry;
        const std::size_t padding = (alignment - (offset + header.size() + 6 + name.size()) % alignment) % alignment;
        header.append(zip_field(padding + 4, 2)).append(name).append(zip_field(padding_field, 2));
        header.append(zip_field(padding, 2)).append(padding, '\0');
        offset += header.size() + content.data.size();
        parts.push_back(bytes_of(std::move(header)));
        parts.push_back(content);
    }
    const std::string count = zip_field(files.size(), 2), size = zip_field(directory.size(), 4);
    directory.append("PK\5\6").append(4, '\0').append(count + count + size + zip_field(offset, 4)).append(2, '\0');
    parts.push_back(bytes_of(std::move(directory)));
    return parts;
}

}  // namespace sinew
