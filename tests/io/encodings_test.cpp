#include "io/encodings.hpp"

#include <gtest/gtest.h>

#include "io/zip_archive.hpp"

namespace sinew::test {
namespace {

TEST(Encodings, TextAndDataHaveTheirStandardForms) {
    EXPECT_EQ(as_utf8("é\xE9 \xE9"), "é\uFFFD \uFFFD");
    EXPECT_EQ(without_byte_order_mark(bytes_of(std::u16string(u"\uFEFFé\U0001F9B4"))).data, "é\U0001F9B4");
    EXPECT_EQ(percent_decoded("a%20%C3%a9+100%"), "a é+100%");
    EXPECT_EQ(percent_encoded("a é/~"), "a%20%C3%A9%2F~");
    EXPECT_EQ(to_base64("fooba"), "Zm9vYmE=");
    for (const char* text : {"Zm9vYmE=", "Zm9v\r\nYmE"}) EXPECT_EQ(from_base64(text), "fooba");
    EXPECT_FALSE(from_base64("Zm9v*mE="));
}

TEST(Encodings, AnAlignedArchiveHasEachFileAtAMultipleOf64Bytes) {
    std::vector<NamedBytes> files;
    for (std::size_t size = 1; size < 70; ++size) {
        files.push_back({"é" + std::string(size, 'a'), bytes_of('<' + std::to_string(size) + std::string(64, '>'))});
    }
    const Bytes archive = encode_zip(files, ZipLayout::aligned);
    const ZipReader reader(archive);
    for (std::size_t k = 0; k < files.size(); ++k) {
        EXPECT_EQ(archive.data.find(files[k].content.data) % 64, 0U) << k;
        EXPECT_EQ(reader.entries().at(k).name, files[k].name);
        std::string content;
        reader.read(k, [&](std::string_view block) { content += block; });
        EXPECT_EQ(content, files[k].content.data);
    }
}

}  // namespace
}  // namespace sinew::test
