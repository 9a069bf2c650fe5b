#include "io/export/fbx_file.hpp"

#include <limits>

#include "io/encodings.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

using namespace std::string_view_literals;

constexpr std::int32_t fbx_version = 7400;
constexpr std::size_t null_record_size = 13;

// Autodesk's reader checks that a file's time, identifier and footer belong together. These three do.
constexpr const char* fbx_time = "1970-01-01 10:00:00:000";
constexpr auto fbx_identifier = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr auto fbx_footer = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;
constexpr auto fbx_last_bytes = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;

std::string fbx_word(std::size_t number) {
    check_limit(number, std::numeric_limits<std::uint32_t>::max(), "bytes to write in one FBX file");
    return raw_bytes(static_cast<std::uint32_t>(number));
}

template <typename Number>
std::string fbx_array(char code, const std::vector<Number>& values) {
    const std::size_t size = values.size() * sizeof(Number);
    return (code + fbx_word(values.size()) + fbx_word(0) + fbx_word(size))
        .append(reinterpret_cast<const char*>(values.data()), size);
}

std::vector<double> sixteen_numbers(const NodeMatrix& matrix) {
    std::vector<double> numbers(16);
    for (int k = 0; k < 12; ++k) numbers[k / 3 * 4 + k % 3] = matrix.columns[k / 3][k % 3];
    numbers.back() = 1;
    return numbers;
}

void append_record(const FbxRecord& record, std::string& file) {
    const std::size_t start = file.size();
    file += fbx_word(0) + fbx_word(record.value_count) + fbx_word(record.values.size());
    file += static_cast<char>(record.name.size()) + record.name;
    file += record.values;
    for (const FbxRecord& child : record.children) append_record(child, file);
    // Readers want a layer closed like a list, though it has no children.
    if (!record.children.empty() || record.value_count == 0 || record.name == "AnimationLayer") {
        file.append(null_record_size, '\0');
    }
    file.replace(start, 4, fbx_word(file.size()));
}

void add_file_header(FbxRecord& top, const std::string& copyright) {
    FbxRecord& header = top.add("FBXHeaderExtension");
    header.add("FBXHeaderVersion", {1003});
    header.add("FBXVersion", {fbx_version});
    header.add("EncryptionType", {0});
    FbxRecord& stamp = header.add("CreationTimeStamp");
    for (const auto& [name, value] : {std::pair{"Version", 1000},
                                      {"Year", 1970},
                                      {"Month", 1},
                                      {"Day", 1},
                                      {"Hour", 10},
                                      {"Minute", 0},
                                      {"Second", 0},
                                      {"Millisecond", 0}}) {
        stamp.add(name, {value});
    }
    header.add("Creator", {"sinew"});
    if (!copyright.empty()) {
        FbxRecord& info = header.add("SceneInfo", {std::string("GlobalInfo\0\1SceneInfo"sv), "UserData"});
        info.add("Type", {"UserData"});
        info.add("Version", {100});
        FbxRecord& metadata = info.add("MetaData");
        metadata.add("Version", {100});
        for (const char* key : {"Title", "Subject", "Author", "Keywords", "Revision"}) metadata.add(key, {""});
        metadata.add("Comment", {copyright});
    }
    top.add("FileId", {Bytes{.data = fbx_identifier}});
    top.add("CreationTime", {fbx_time});
    top.add("Creator", {"sinew"});
}

}  // namespace

FbxValue::FbxValue(bool value) : bytes{'C', static_cast<char>(value)} {}
FbxValue::FbxValue(std::int32_t value) : bytes('I' + raw_bytes(value)) {}
FbxValue::FbxValue(std::int64_t value) : bytes('L' + raw_bytes(value)) {}
FbxValue::FbxValue(double value) : bytes('D' + raw_bytes(value)) {}
FbxValue::FbxValue(const char* text) : FbxValue(std::string(text)) {}
FbxValue::FbxValue(const std::string& text) : bytes('S' + fbx_word(text.size()) + text) {}
FbxValue::FbxValue(const Bytes& raw) : bytes(('R' + fbx_word(raw.data.size())).append(raw.data)) {}
FbxValue::FbxValue(const std::vector<std::int32_t>& values) : bytes(fbx_array('i', values)) {}
FbxValue::FbxValue(const std::vector<std::int64_t>& values) : bytes(fbx_array('l', values)) {}
FbxValue::FbxValue(const std::vector<float>& values) : bytes(fbx_array('f', values)) {}
FbxValue::FbxValue(const std::vector<double>& values) : bytes(fbx_array('d', values)) {}
FbxValue::FbxValue(const NodeMatrix& matrix) : FbxValue(sixteen_numbers(matrix)) {}

FbxRecord& FbxRecord::add(const char* child, std::initializer_list<FbxValue> child_values) {
    FbxRecord& record = children.emplace_back(FbxRecord{.name = child, .value_count = child_values.size()});
    for (const FbxValue& value : child_values) record.values += value.bytes;
    return record;
}

void FbxRecord::property(const std::string& key, const char* type, const char* label, const char* flags,
                         std::initializer_list<FbxValue> content) {
    FbxRecord& line = add("P", {key, type, label, flags});
    for (const FbxValue& value : content) line.values += value.bytes;
    line.value_count += content.size();
}

FbxFile::Object FbxFile::object(const char* type, const std::string& name, const char* family, const char* kind) {
    ++counts_[type];
    ++last_;
    return {last_, objects_.add(type, {last_, name + '\0' + '\1' + family, kind})};
}

void FbxFile::connect(Id child, Id parent) {
    connections_.add("C", {"OO", child, parent});
}

void FbxFile::connect(Id child, Id parent, const char* property) {
    connections_.add("C", {"OP", child, parent, property});
}

Bytes FbxFile::encode() && {
    FbxRecord top;
    add_file_header(top, copyright);
    top.children.push_back(std::move(settings));
    FbxRecord& documents = top.add("Documents");
    documents.add("Count", {1});
    FbxRecord& document = documents.add("Document", {++last_, "Scene", "Scene"});
    document.add("Properties70").property("ActiveAnimStackName", "KString", "", "", {active_clip});
    document.add("RootNode", {root});
    top.add("References");
    FbxRecord& definitions = top.add("Definitions");
    definitions.add("Version", {100});
    counts_["GlobalSettings"] = 1;
    definitions.add("Count", {static_cast<std::int32_t>(objects_.children.size() + 1)});
    for (const auto& [type, count] : counts_) definitions.add("ObjectType", {type}).add("Count", {count});
    for (FbxRecord* part : {&objects_, &connections_, &takes}) top.children.push_back(std::move(*part));

    std::string file = std::string("Kaydara FBX Binary  \0\x1a\0"sv) + raw_bytes(fbx_version);
    for (const FbxRecord& record : top.children) append_record(record, file);
    file.append(null_record_size, '\0').append(fbx_footer).append(4, '\0');
    file.append(16 - file.size() % 16, '\0').append(raw_bytes(fbx_version)).append(120, '\0').append(fbx_last_bytes);
    return bytes_of(std::move(file));
}

}  // namespace sinew
