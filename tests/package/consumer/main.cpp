#include <cstdio>
#include <sinew/sinew.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    try {
        sinew::RigOptions options;
        options.run.backend = sinew::BackendChoice::cpu;
        const sinew::Report report = sinew::rig(argv[1], argv[2], options);
        std::printf("%zu joints in %.2f s\n", report.skeleton.joints.size(), report.seconds);
    } catch (const sinew::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
