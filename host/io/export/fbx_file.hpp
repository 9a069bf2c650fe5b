// The container of binary FBX 7.4: a tree of records, each with a name and a list of typed values.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/gltf/node_matrix.hpp"

namespace sinew {

/// One value, encoded. Its C++ type picks its FBX type.
struct FbxValue {
    FbxValue(bool value);
    FbxValue(std::int32_t value);
    FbxValue(std::int64_t value);
    FbxValue(double value);
    FbxValue(const char* text);
    FbxValue(const std::string& text);
    FbxValue(const Bytes& raw);
    FbxValue(const std::vector<std::int32_t>& values);
    FbxValue(const std::vector<std::int64_t>& values);
    FbxValue(const std::vector<float>& values);
    FbxValue(const std::vector<double>& values);
    FbxValue(const NodeMatrix& matrix);

    std::string bytes;
};

struct FbxRecord {
    std::string name, values;
    std::size_t value_count = 0;
    std::list<FbxRecord> children;

    FbxRecord& add(const char* child, std::initializer_list<FbxValue> child_values = {});

    /// Adds a line to this record, which is a "Properties70". `flags` has A for animatable and U for the user's own.
    void property(const std::string& key, const char* type, const char* label, const char* flags,
                  std::initializer_list<FbxValue> content);
};

/// A file being built: objects, and the connections that give them meaning.
class FbxFile {
public:
    using Id = std::int64_t;
    static constexpr Id root = 0;

    struct Object {
        Id id;
        FbxRecord& record;
    };

    /// `type` is the record's name, `family` the class that goes with the object's name, and `kind` its subclass.
    Object object(const char* type, const std::string& name, const char* family, const char* kind);

    void connect(Id child, Id parent);
    void connect(Id child, Id parent, const char* property);

    [[nodiscard]] Bytes encode() &&;

    FbxRecord settings{"GlobalSettings"}, takes{"Takes"};
    std::string active_clip, copyright;

private:
    FbxRecord objects_{"Objects"}, connections_{"Connections"};
    std::map<std::string, std::int32_t> counts_;
    Id last_ = 1'000'000;
};

}  // namespace sinew
