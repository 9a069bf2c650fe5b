// The objects of an FBX file, and the connections that join them into a graph.
#pragma once

#include <assimp/types.h>

#include "io/bytes.hpp"
#include "io/import/helper/fbx/records.hpp"

namespace sinew::fbx {

using Vector = aiVector3t<double>;
using Quaternion = aiQuaterniont<double>;

struct Object;

struct Connection {
    const Object* source;
    std::string_view property;  ///< Of the destination. Empty if the source joins the object as a whole.
};

struct Object {
    const Record* record = nullptr;
    const Record* defaults = nullptr;  ///< The file's template for the properties of this kind of object.
    std::string_view kind, subclass;   ///< Such as "Deformer" and "Cluster".
    std::vector<Connection> inputs;    ///< In the file's order.
    std::pair<const Object*, std::string_view> driven;  ///< The object and property that this one is the input of.

    /// In UTF-8, without the word for its class.
    [[nodiscard]] std::string name() const;

    /// Properties. Refuses one that is not finite.
    [[nodiscard]] double number(std::string_view property, double otherwise = 0, std::size_t component = 0) const;
    [[nodiscard]] Vector vector(std::string_view property, double otherwise = 0) const;

    /// The objects of that kind or subclass that are connected to this one as a whole.
    [[nodiscard]] std::vector<const Object*> sources(std::string_view type) const;
};

/// A parsed file. Its objects point into it, so it stays where it is made.
class File {
public:
    /// Refuses a file that is damaged, too old or no FBX at all.
    explicit File(const Bytes& file);
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    Bytes bytes;
    Record top;
    std::vector<Object> all;  ///< The first is the scene's root, whose properties are the global settings.
    double ticks_a_second = 0;
};

}  // namespace sinew::fbx
