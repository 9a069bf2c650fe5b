// The formats that are written from a `FlatScene`. docs/export.md says what each holds.
#pragma once

#include <string>
#include <vector>

#include "asset.hpp"
#include "bytes.hpp"

namespace sinew {

struct NamedBytes {
    std::string name;
    Bytes content;
};

/// Binary FBX 7.4, in centimetres. Some engines take an end marker for a bone, so those can be left out.
Bytes encode_fbx(Context& context, const Asset& asset, bool end_markers);

/// A USD layer in text, with no name, and then the images that it expects beside it. Their names start with `prefix`.
std::vector<NamedBytes> encode_usd(Context& context, const Asset& asset, const std::string& prefix);

std::vector<Bytes> encode_usdz(Context& context, const Asset& asset);

}  // namespace sinew
