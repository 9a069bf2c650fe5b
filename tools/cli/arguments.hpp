// Each command states its options once. The command line and JSON requests are both read from that list.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace sinew::cli {

/// The process's exit status.
enum class Status { done = 0, our_fault = 1, bad_input = 2, nothing_to_rig = 3, failures_found = 4 };

struct Option {
    /// No word, one word, one word each time that it is given, or several each time.
    enum class Count { flag, one, repeated, several };

    std::string name;  ///< As in "-o,--output". Without dashes it is positional.
    std::string kind;  ///< What the help calls its word, such as "FILE", "DIR" or "N".
    std::string help;
    std::function<void(const std::string&)> take;  ///< Throws `Error`, with no remedy if the help is the remedy.
    Count count = Count::one;
    bool required = false;

    /// Its name in JSON, such as "max_joints".
    [[nodiscard]] std::string key() const;
};

/// The words that one command takes. They take effect in the order of `options`. Each target must outlive that.
class Arguments {
public:
    std::vector<Option> options;

    /// A `name` without dashes is positional.
    void required_file(const std::string& name, std::filesystem::path& target, const std::string& help);
    void file(const std::string& name, std::filesystem::path& target, const std::string& help);
    /// May be given many times, with one folder each.
    void folders(const std::string& name, std::vector<std::filesystem::path>& target, const std::string& help);
    void text(const std::string& name, std::string& target, const std::string& help);
    /// May be given many times, with one word each. `take` may throw `Error`. `kind` is as in "PART[=JOINT]".
    void each(const std::string& name, const std::string& kind, const std::function<void(const std::string&)>& take,
              const std::string& help);
    /// Takes one or more words, and may be given many times.
    void words(const std::string& name, const std::string& kind, std::vector<std::string>& target,
               const std::string& help);
    void flag(const std::string& name, bool& target, const std::string& help);
    void number(const std::string& name, int& target, int least, int most, const std::string& help);
    void number(const std::string& name, double& target, double least, double most, const std::string& help);
    /// `chosen` is told the place in `words` of the one that was given.
    void choice(const std::string& name, const std::vector<std::string>& words,
                const std::function<void(std::size_t)>& chosen, const std::string& help);
};

/// Does a command's work, once its arguments are filled in.
using Action = std::function<Status()>;

struct Command {
    const char* name;
    const char* summary;
    Action (*declare)(Arguments&);
};

/// The action that the command line asks for, which may be to print the help. Throws `Error` on bad usage.
Action parse(std::span<const Command> commands, int argc, const char* const* argv);

}  // namespace sinew::cli
