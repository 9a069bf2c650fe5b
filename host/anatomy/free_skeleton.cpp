#include "anatomy.hpp"
#include "centre_lines.hpp"

namespace sinew {

Skeleton free_skeleton(const Surface& surface, const Volume& volume) {
    const auto lines = trace_centre_lines(volume, core_voxel(volume, is_symmetric(surface)));
    Skeleton skeleton;
    skeleton.joints.push_back({"root", "root", -1, lines[0].path.start()});
    constexpr float bone_length = 0.09F;
    for (const CentreLine& line : lines) {
        if (line.prominence < 0.04F) continue;
        int parent = 0;
        for (int k = 0; k < static_cast<int>(skeleton.joints.size()); ++k) {
            const Vec3 fork = line.path.at(line.fork);
            if (distance(skeleton.joints[k].position, fork) < distance(skeleton.joints[parent].position, fork))
                parent = k;
        }
        const Path own = line.path.between(line.fork + line.path.point(line.fork).depth / 2, line.path.length());
        const int count = static_cast<int>(own.length() / bone_length) + 1;
        for (int k = 0; k < count; ++k) {
            const std::string name = "bone_" + std::to_string(skeleton.joints.size());
            skeleton.joints.push_back({name, name, parent, own.at_share(static_cast<float>(k) / count)});
            parent = static_cast<int>(skeleton.joints.size()) - 1;
        }
        skeleton.joints.back().tip = own.end();
    }
    return skeleton;
}

}  // namespace sinew
