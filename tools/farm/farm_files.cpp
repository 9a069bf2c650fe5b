#include "tools/farm/farm_files.hpp"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <memory>

#include "io/encodings.hpp"
#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "tools/common/request.hpp"

namespace sinew::farm {
namespace {

std::string hexadecimal(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string text_of(const fs::path& path) {
    return tools::text_from_bytes(path.native());
}

fs::path path_in(const Json& text) {
    return tools::bytes_from_text(text.get_ref<const std::string&>());
}

std::string hash_of(std::string_view bytes) {
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string file_hash(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return "";
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_128bits_reset(state.get());
    std::ifstream stream(file, std::ios::binary);
    std::array<char, 1 << 16> block;
    while (stream) XXH3_128bits_update(state.get(), block.data(), stream.read(block.data(), block.size()).gcount());
    return stream.eof() ? hexadecimal(XXH3_128bits_digest(state.get())) : "";
}

void sync_to_disk(const fs::path& path) {
    if (!sync_path(path.empty() ? "." : path.c_str())) refuse_write(path);
}

void write_whole(const fs::path& file, const fs::path& draft, const std::function<void(std::ostream&)>& fill) {
    std::ofstream stream(draft, std::ios::binary);
    if (stream) fill(stream);
    stream.close();
    if (stream && sync_path(draft.c_str()) && std::rename(draft.c_str(), file.c_str()) == 0) {
        return sync_to_disk(file.parent_path());
    }
    const std::error_code reason = last_system_error();
    std::remove(draft.c_str());
    refuse_write(file, reason);
}

bool lock_file(int descriptor) {
    constexpr int max_tries = 20, pause_microseconds = 50'000;
    for (int tries = 0; tries < max_tries; ++tries) {
        if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return true;
        ::usleep(pause_microseconds);
    }
    return false;
}

bool send_all(int socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes.remove_prefix(sent);
    }
    return true;
}

void refuse_write(const fs::path& file, std::error_code reason) {
    refuse_input(file, "it cannot be written (" + reason.message() + ")",
                 "Make room or allow writing there, and run the same command again to go on.");
}

std::error_code last_system_error() {
    return {errno, std::generic_category()};
}

bool is_disk_failure(const Error& error) {
    return std::ranges::any_of(std::array{ENOSPC, EDQUOT, EFBIG, EROFS, EIO}, [&](int code) {
        return error.cause() == "it cannot be written (" + std::generic_category().message(code) + ")";
    });
}

Error error_in(const Json& reply) {
    const Json& error = reply.at("error");
    const auto bytes = [&](const char* key) { return path_in(error.at(key)).string(); };
    const std::string kind = error.at("kind");
    return {tools::error_kind_named(kind), bytes("file"), bytes("cause"), bytes("remedy")};
}

}  // namespace sinew::farm
