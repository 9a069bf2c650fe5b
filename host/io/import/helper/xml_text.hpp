#pragma once

#include <fmt/core.h>

#include <pugixml.hpp>
#include <string>

#include "io/refusal.hpp"

namespace sinew {

/// The document refers to `text`, and changes it. Its mark or its declaration gives its encoding.
inline pugi::xml_document parse_xml(std::string& text, unsigned options = pugi::parse_default) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_buffer_inplace(text.data(), text.size(), options);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (result) return document;
    refuse_model(fmt::format("its XML is not valid at byte {} ({})", result.offset, result.description()),
                 "It is damaged or was cut short. Download or export it again.");
}

/// Without its namespace prefix, which each file chooses.
template <typename NodeOrAttribute>
std::string_view local_name(const NodeOrAttribute& item) {
    const std::string_view name = item.name();
    return name.substr(name.find(':') + 1);
}

}  // namespace sinew
