// The profiles and formats that have no skin: mechanisms and prints. See `Profile` and `OutputFormat`.
#pragma once

#include "commands/profiles/delivery.hpp"

namespace sinew {

Asset finish_for_mechanism(Context& context, const Asset& asset, const Delivery& delivery, Report& report);
Asset finish_for_print(Context& context, const Asset& asset, const Delivery& delivery, Report& report);

/// If the asset is a mechanism, puts its joints in the report as they now are.
void report_mechanism(Context& context, const Asset& asset, Report& report);

/// With its materials, their images and the pivot file beside it.
std::vector<EncodedFile> as_obj(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped);
std::vector<EncodedFile> as_stl(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped);
std::vector<EncodedFile> as_3mf(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped);

}  // namespace sinew
