// A 3MF file is a ZIP archive of parts: XML models, their textures, and slicers' settings.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/import/helper/xml_text.hpp"
#include "io/zip_archive.hpp"

namespace sinew {

class ThreeMfPackage {
public:
    explicit ThreeMfPackage(Bytes file);

    /// Empty if there is no such part. Names are URIs from the archive's root, in any case of letters.
    std::string content(const std::string& name);

    /// The part's root element, which lasts as long as the package. Null if there is no such part.
    pugi::xml_node xml(const std::string& name);

    /// The <model> of a part. Refuses one that is missing, or that requires an extension which we do not read.
    pugi::xml_node model(const std::string& name);

    /// The resource with this id, in the model that holds `user` or in the part that its path attribute names.
    pugi::xml_node resource(pugi::xml_node user, const char* id);

private:
    struct Part {
        std::size_t entry = 0;
        std::string text;
        pugi::xml_document document;
    };
    Part* find(const std::string& name);

    Bytes file_;
    ZipReader archive_;
    std::map<std::string, Part> parts_;
    std::map<pugi::xml_node, std::map<std::string_view, pugi::xml_node>> resources_;  ///< Of each model, by id.
    std::size_t unpacked_ = 0;                                                        ///< Bytes.
};

/// The first child, or attribute, with this local name; null if there is none.
pugi::xml_node child_named(pugi::xml_node parent, std::string_view name);
pugi::xml_attribute attribute_named(pugi::xml_node element, std::string_view name);

/// The finite numbers of an attribute, separated by spaces. Refuses any other text.
std::vector<double> numbers_in(pugi::xml_node element, const char* attribute);
double number_in(pugi::xml_node element, const char* attribute);

/// Refuses a value that is no index into `count` items.
std::uint32_t checked_index(double value, std::size_t count);

}  // namespace sinew
