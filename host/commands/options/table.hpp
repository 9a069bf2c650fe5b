// The option table: each option of each public struct, declared once. The command line, briefs, JSON requests, C,
// Python's types and the service's schemas derive from it. A new option is a member of a struct, and a row in
// table.cpp.
#pragma once

#include "commands/options/option.hpp"
#include "sinew/sinew.hpp"

namespace sinew::options {

// Rows that the program's own commands use too.
SINEW_API Option backend(BackendChoice& member);
SINEW_API Option threads(int& member);
SINEW_API Option textures(std::vector<std::filesystem::path>& member);

SINEW_API Options options_of(RunOptions& it);
Options options_of(FileOptions& it);
SINEW_API Options options_of(DeliveryOptions& it);
Options options_of(CheckOptions& it);
Options options_of(RigOptions& it);
Options options_of(BindOptions& it);
Options options_of(TestOptions& it);
Options options_of(AnimateOptions& it);
Options options_of(PoseFileOptions& it);
Options options_of(ConvertOptions& it);
Options options_of(TransferOptions& it);
Options options_of(EvaluateOptions& it);
Options options_of(CompareOptions& it);
SINEW_API Options options_of(stage::FitOptions& it);
SINEW_API Options options_of(stage::WeighOptions& it);

/// Throws `Error` if a member is out of its range, or is none of its choices.
template <typename Settings>
void validate(Settings settings) {
    for (const Option& option : options_of(settings)) {
        if (!option.check) continue;
        for (const std::string& value : option.values) option.check(value);
    }
}

}  // namespace sinew::options
