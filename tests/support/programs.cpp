#include "tests/support/programs.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "tests/support/scratch.hpp"

namespace sinew::test {

Outcome run_program(const std::vector<std::string>& words) {
    const Scratch scratch;
    const std::string out = scratch / "out", err = scratch / "err";
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t k = 0; k < words.size(); ++k) argv[k] = const_cast<char*>(words[k].c_str());

    pid_t child = 0;
    const int failure = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    if (failure != 0 || waitpid(child, &status, 0) != child) {
        throw std::runtime_error("cannot run " + words[0] + ". tools/test installs and builds what the tests need");
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), content_of(out), content_of(err)};
}

Outcome run_sinew(std::vector<std::string> words) {
    words.insert(words.begin(), in_build("sinew"));
    return run_program(words);
}

}  // namespace sinew::test
