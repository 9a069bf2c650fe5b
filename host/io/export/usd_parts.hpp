// The parts of the USD writer.
#pragma once

#include <functional>

#include "io/export/export_scene.hpp"
#include "io/export/usd_text.hpp"

namespace sinew {

/// USD has one timeline, so the clips follow one another on it, each from a whole frame.
class UsdTimeline {
public:
    explicit UsdTimeline(const ExportScene& scene);

    /// The layer's time settings, and its custom data: the copyright and each clip's range.
    void write_metadata(UsdText& usd) const;

    /// An attribute with its value at rest and through every clip. `value` is given null for the rest.
    void write(UsdText& usd, const std::string& attribute,
               const std::function<std::string(const SampledClip*, std::size_t)>& value) const;

private:
    const ExportScene& scene_;
    std::vector<double> starts_;  ///< In frames.
    double end_ = 0;
};

inline std::string usd_uv_name(std::size_t set) {
    return "st" + (set == 0 ? "" : std::to_string(set));
}

/// Writes the scope /Model/Materials, and returns the path of each material. An image is at `prefix` and its name.
std::vector<std::string> write_usd_materials(UsdText& usd, const ExportScene& scene, const std::string& prefix);

/// Quick Look ignores `doubleSided`, so each two-sided face gets a second one that faces the other way.
void add_back_faces(ExportScene& scene);

/// The inside of a Mesh prim, except for its skin and blend shapes. `materials` are their paths.
void write_usd_geometry(UsdText& usd, const ExportScene& scene, const ExportMesh& mesh,
                        const std::vector<std::string>& materials);

}  // namespace sinew
