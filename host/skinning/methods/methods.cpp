#include "skinning/methods/methods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

namespace sinew {
namespace {

struct MethodTable {
    std::mutex guard;
    std::vector<BindingMethod> methods{auto_method(), envelope_method(), geodesic_method(), heat_method(),
                                       biharmonic_method()};
};

MethodTable& method_table() {
    static MethodTable table;
    return table;
}

template <typename Named>
std::string listed_names(const std::vector<Named>& items) {
    std::string names;
    for (const Named& item : items) names += (names.empty() ? "" : ", ") + item.name;
    return names;
}

}  // namespace

std::vector<BindingMethod> binding_methods() {
    const std::lock_guard lock(method_table().guard);
    return method_table().methods;
}

void add_binding_method(BindingMethod method) {
    if (method.name.empty() || !method.run) {
        throw Error(ErrorKind::bad_input, "", "a weighting method has no name or no function", "Give it both.");
    }
    const std::lock_guard lock(method_table().guard);
    std::vector<BindingMethod>& methods = method_table().methods;
    if (std::ranges::count(methods, method.name, &BindingMethod::name) > 0) {
        throw Error(ErrorKind::bad_input, "", fmt::format("there is already a weighting method \"{}\"", method.name),
                    "Give the new one another name.");
    }
    methods.push_back(std::move(method));
}

BindingMethod find_binding_method(const std::string& name) {
    const std::vector<BindingMethod> methods = binding_methods();
    const auto found = std::ranges::find(methods, name, &BindingMethod::name);
    if (found != methods.end()) return *found;
    throw Error(ErrorKind::bad_input, "", fmt::format("there is no weighting method \"{}\"", name),
                fmt::format("Choose one of: {}.", listed_names(methods)));
}

SettingValues complete_settings(const BindingMethod& method, const SettingValues& given) {
    SettingValues values;
    for (const MethodSetting& setting : method.settings) values[setting.name] = setting.preset;
    for (const auto& [name, value] : given) {
        const auto setting = std::ranges::find(method.settings, name, &MethodSetting::name);
        if (setting == method.settings.end()) {
            throw Error(
                ErrorKind::bad_input, "", fmt::format("the method {} has no parameter \"{}\"", method.name, name),
                method.settings.empty() ? "It has none." : fmt::format("It has: {}.", listed_names(method.settings)));
        }
        if (!(value >= setting->least && value <= setting->most)) {
            throw Error(ErrorKind::bad_input, "", fmt::format("{} is out of range for the parameter {}", value, name),
                        fmt::format("Give a number from {} to {}.", setting->least, setting->most));
        }
        values[name] = value;
    }
    return values;
}

}  // namespace sinew
