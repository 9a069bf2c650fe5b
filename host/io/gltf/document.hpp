// A glTF document in memory, and the means to walk it.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"

namespace sinew {

using Json = nlohmann::json;

/// Self-contained and uncompressed: images are in buffer views, and there are no buffers until it is written.
/// It has a default scene. Once `validate_document` has passed it, its indices and ranges can be trusted.
struct Document {
    Json json = Json::object();
    std::vector<Bytes> views;                    ///< The content of each buffer view.
    std::vector<std::filesystem::path> sources;  ///< Every file that it was read from.
};

/// Null if `object` is no object or has no such member.
const Json& member(const Json& object, std::string_view key);

/// An empty array if the member is no array.
const Json& list(const Json& object, std::string_view key);

/// Empty if the member is no string.
std::string text_member(const Json& object, std::string_view key);

/// A validated index; -1 if it is absent.
int index_member(const Json& object, std::string_view key);

/// A count or an offset, small enough to be multiplied by a stride. Refuses any other value.
std::size_t size_member(const Json& object, std::string_view key, std::size_t otherwise = 0);

/// Adds to the array `key` of `object`, and returns the new item's index.
int append(Json& object, std::string_view key, Json item);

/// Removes items from the array `key`, and the array itself once it is empty, as glTF requires. Returns how many.
std::size_t remove_items(Json& object, std::string_view key, const std::function<bool(const Json&)>& unwanted);

/// Visits whatever lies at a path such as "nodes/*/children/*", where a star is every item or member.
void visit(Json& root, std::string_view path, const std::function<void(Json&)>& visitor);

/// Visits every index into the top-level array `target`, in glTF itself and in the extensions that we know.
void visit_references(Json& json, std::string_view target, const std::function<void(Json&)>& visitor);

/// The top-level arrays whose references `visit_references` finds.
std::vector<std::string_view> referenced_arrays();

void remove_extension(Json& object, std::string_view name);

/// Takes the name off the document's lists of used and required extensions.
void undeclare_extension(Json& json, std::string_view name);

/// Likewise, if no node has the extension.
void undeclare_unused_node_extension(Json& json, std::string_view name);

int add_view(Document& document, Bytes content);

}  // namespace sinew
