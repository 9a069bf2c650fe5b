#include "io/export/writers.hpp"
#include "io/refusal.hpp"
#include "io/zip_archive.hpp"

namespace sinew {

std::vector<Bytes> encode_usdz(Context& context, const Asset& asset, bool back_faces,
                               std::vector<std::string>& dropped) {
    std::vector<NamedBytes> files = encode_usd(context, asset, "textures/", back_faces, dropped);
    files[0].name = "model.usda";
    const Bytes archive = encode_zip(files, ZipLayout::aligned);
    check_limit(archive.data.size(), UINT32_MAX, "bytes to write in one USDZ");  // OpenUSD reads no ZIP64.
    return {archive};
}

}  // namespace sinew
