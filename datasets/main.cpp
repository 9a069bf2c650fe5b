// sinew-creature: writes one generated body.
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>

#include "datasets/creature.hpp"

namespace {

constexpr const char* usage =
    "Usage: sinew-creature PLAN OUT.glb [--skinned] [seed=N] [triangles=N] [TRAIT=VALUE]...\n"
    "PLAN is biped, quadruped, hexapod, octopod, avian, serpentine, aquatic or none.\n"
    "It prints the traits of the body that it wrote. --skinned adds the known skeleton.\n";

int whole_number(const std::string& name, const std::string& text) {
    if (text.empty() || text.size() > 9 || text.find_first_not_of("0123456789") != std::string::npos) {
        throw std::invalid_argument(name + " must be a whole number");
    }
    return std::stoi(text);
}

void generate(int argc, const char* const* argv) {
    using namespace sinew::datasets;
    if (argc < 3) throw std::invalid_argument("a plan and an output file are needed");
    Recipe recipe{.plan = argv[1]};
    Skin skin = Skin::bare;
    for (int k = 3; k < argc; ++k) {
        const std::string word = argv[k];
        const std::string name = word.substr(0, word.find('=')), value = word.substr(word.find('=') + 1);
        if (word == "--skinned") {
            skin = Skin::known;
        } else if (name == "seed") {
            recipe.seed = whole_number(name, value);
        } else if (name == "triangles") {
            recipe.triangles = whole_number(name, value);
        } else {
            recipe.traits[name] = value;
        }
    }
    const Creature creature = make_creature(recipe);
    write_glb(creature, argv[2], skin);
    std::printf("triangles=%zu", creature.mesh.triangles.size());
    for (const auto& [trait, value] : creature.traits) std::printf(" %s=%s", trait.c_str(), value.c_str());
    std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        generate(argc, argv);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "sinew-creature: %s.\n%s", error.what(), usage);
        return 2;
    }
}
