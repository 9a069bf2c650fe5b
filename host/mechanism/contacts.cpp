#include "mechanism/contacts.hpp"

namespace sinew::mechanism {
namespace {

std::vector<bool> shells_in(const ShellSet& model, const MachinePart& part) {
    std::vector<bool> within(model.shells.size());
    for (const int shell : part.shells) within[shell] = true;
    return within;
}

std::vector<AreaSample> samples_within(const ShellSet& model, const MachinePart& a, const MachinePart& b, float gap) {
    std::vector<AreaSample> samples;
    for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        const std::vector<bool> wanted = shells_in(model, *to);
        for (const int shell : from->shells) {
            for (const ShellContact& contact_point : model.shells[shell].contacts) {
                if (wanted[contact_point.shell] && contact_point.gap <= gap)
                    samples.push_back(model.shells[shell].samples[contact_point.sample]);
            }
        }
    }
    return samples;
}

}  // namespace

std::pair<AreaSample, float> closest_sample(const RigidShape& a, const RigidShape& b) {
    std::pair<AreaSample, float> best{{a.centre, y_axis, 1}, 2};
    for (std::size_t k = 0; k < a.samples.size(); k += 1 + a.samples.size() / 200) {
        const std::optional<ClosestPoint> closest = b.bvh.nearest(a.samples[k].point, best.second);
        if (closest) best = {a.samples[k], distance(closest->position, a.samples[k].point)};
    }
    return best;
}

std::vector<std::map<int, float>> contact_areas(const ShellSet& model, std::span<const MachinePart> parts) {
    std::vector<int> owner(model.shells.size(), -1);
    for (std::size_t k = 0; k < parts.size(); ++k) {
        for (const int shell : parts[k].shells) owner[shell] = static_cast<int>(k);
    }
    std::vector<std::map<int, float>> areas(parts.size());
    for (std::size_t k = 0; k < owner.size(); ++k) {
        for (const ShellContact& contact_point : model.shells[k].contacts) {
            const int a = owner[k], b = owner[contact_point.shell];
            if (a == b || a < 0 || b < 0) continue;
            areas[a][b] += model.shells[k].samples[contact_point.sample].area;
            areas[b][a] += model.shells[k].samples[contact_point.sample].area;
        }
    }
    return areas;
}

std::vector<AreaSample> contact_between(const ShellSet& model, const MachinePart& a, const MachinePart& b) {
    std::vector<AreaSample> samples = samples_within(model, a, b, contact_distance);
    if (samples.empty()) samples.push_back(closest_sample(a.shape, b.shape).first);
    return samples;
}

PrincipalAxes tight_contact(const ShellSet& model, const MachinePart& a, const MachinePart& b) {
    const std::vector<AreaSample> samples = samples_within(model, a, b, tight_distance);
    return principal_axes(samples.size() < 4 ? contact_between(model, a, b) : samples);
}

std::vector<int> shells_touching(const ShellSet& model, const MachinePart& a, const MachinePart& b) {
    const std::vector<bool> wanted = shells_in(model, b);
    std::vector<int> shells;
    std::ranges::copy_if(a.shells, std::back_inserter(shells), [&](int shell) {
        return std::ranges::any_of(model.shells[shell].contacts,
                                   [&](const ShellContact& at) { return wanted[at.shell]; });
    });
    return shells;
}

}  // namespace sinew::mechanism
