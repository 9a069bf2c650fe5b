// Parsers for the options whose word has several parts. Each adds to its `member`, and throws `Error`.
#pragma once

#include "commands/options/option.hpp"
#include "sinew/compare.hpp"

namespace sinew::options {

TakeWord adding(std::map<std::string, double>& member);   ///< NAME=VALUE
TakeWord adding(std::vector<RigidPart>& member);          ///< PART[=JOINT]
TakeWord adding(Thresholds& member);                      ///< SYMPTOM=WARN:FAIL
TakeWord adding_methods(std::vector<Contender>& member);  ///< NAME[:KEY=N,...]
TakeWord adding_folders(std::vector<Contender>& member);  ///< [LABEL=]DIR
TakeWord adding_clips(Words& member);                     ///< Commas separate clips, unless the whole word is a path.

/// Any of `choices`, separated by commas.
Option choice_list(Text name, Words& member, const Words& choices, Text help);
Option backend_choice(Text name, BackendChoice& member, Text help);

}  // namespace sinew::options
