#include "io/import/helper/streams.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <charconv>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace sinew {
namespace {

class Inflater {
public:
    Inflater(Stream packed, std::size_t most) : packed_(std::move(packed)), left_(most) {
        if (inflateInit2(&state_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&state_); }

    std::string_view next() {
        const std::size_t wanted = std::min(left_, room_.size());
        state_.next_out = reinterpret_cast<Bytef*>(room_.data());
        state_.avail_out = wanted;
        for (int status = Z_OK; status == Z_OK && state_.avail_out > 0; status = inflate(&state_, Z_NO_FLUSH)) {
            if (state_.avail_in > 0) continue;
            const std::string_view block = packed_();
            state_.next_in = reinterpret_cast<const Bytef*>(block.data());
            state_.avail_in = block.size();
        }
        left_ = state_.avail_out > 0 ? 0 : left_ - wanted;
        return {room_.data(), wanted - state_.avail_out};
    }

private:
    Stream packed_;
    std::size_t left_;
    std::vector<char> room_ = std::vector<char>(std::min(left_, Skim::longest_piece / 4));
    z_stream state_{};
};

}  // namespace

std::size_t field_at(std::string_view data, std::size_t at, std::size_t size) {
    std::size_t number = 0;
    if (at < data.size()) std::memcpy(&number, &data[at], std::min(size, data.size() - at));
    return number;
}

std::size_t field_at(const Skim& file, std::size_t at, std::size_t size) {
    return field_at(file.piece(at, size), 0, size);
}

std::size_t leading_number(std::string_view text) {
    std::size_t number = 0;
    std::from_chars(text.begin(), text.end(), number);
    return number;
}

Stream stored(const Skim& file, std::size_t from, std::size_t size) {
    return [&file, from, size]() mutable {
        const std::string_view block = file.piece(from, size);
        from += block.size();
        size -= block.size();
        return block;
    };
}

Stream inflated(Stream packed, std::size_t most) {
    return [inflater = std::make_shared<Inflater>(std::move(packed), most)] { return inflater->next(); };
}

void each_run(const Stream& text, char starter, const std::function<void(std::string_view)>& visit) {
    constexpr std::size_t longest_whole = 65'536;  // Bytes.
    std::string begun;
    for (std::string_view block; !(block = text()).empty();) {
        for (std::size_t end = block.find(starter); end != std::string_view::npos; end = block.find(starter, 1)) {
            const std::string_view run = begun.empty() ? block.substr(0, end) : begun.append(block.substr(0, end));
            if (!run.empty()) visit(run);
            begun.clear();
            block.remove_prefix(end);
        }
        if (begun.size() + block.size() <= longest_whole) {
            begun += block;
            continue;
        }
        visit(begun.empty() ? block : begun.append(block));
        begun.clear();
    }
    if (!begun.empty()) visit(begun);
}

}  // namespace sinew
