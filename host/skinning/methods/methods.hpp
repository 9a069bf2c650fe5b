// The table of weighting methods.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// A number that tunes a method.
struct MethodSetting {
    std::string name;     ///< Lower case, with hyphens.
    std::string meaning;  ///< One sentence, with the unit.
    double preset = 0, least = 0, most = 0;
};

using SettingValues = std::map<std::string, double>;

struct WeightSolution;

/// What a method is given. The skeleton is in body space and has at least one joint.
struct BindingTask {
    Context& context;
    const Surface& surface;
    const Volume& volume;
    const Skeleton& skeleton;
    int influences;
    SettingValues settings;  ///< One for each of the method's own, within its range.

    [[nodiscard]] float setting(const std::string& name) const { return static_cast<float>(settings.at(name)); }
};

struct BindingMethod {
    std::string name;
    std::string summary;  ///< One sentence.
    std::vector<MethodSetting> settings;
    std::function<WeightSolution(const BindingTask&)> run;
};

/// The built-in methods, `auto` first, and then those that were added.
std::vector<BindingMethod> binding_methods();

/// Adds a method for the life of the process. Refuses a name that is taken.
void add_binding_method(BindingMethod method);

/// Refuses a name that no method has.
BindingMethod find_binding_method(const std::string& name);

/// `given`, with the presets of what it leaves out. Refuses a setting that the method lacks, or that is out of range.
SettingValues complete_settings(const BindingMethod& method, const SettingValues& given);

BindingMethod auto_method();
BindingMethod envelope_method();
BindingMethod geodesic_method();
BindingMethod heat_method();
BindingMethod biharmonic_method();

}  // namespace sinew
