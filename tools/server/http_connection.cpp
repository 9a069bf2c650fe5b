// The only file that includes Beast. It reads requests and writes heads; the waiting is done here, with deadlines.
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <fmt/chrono.h>
#include <array>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <chrono>
#include <ctime>
#include <limits>

#include "io/encodings.hpp"
#include "io/posix.hpp"
#include "tools/server/http.hpp"
#include "tools/server/peer_user.hpp"

namespace sinew::server {
namespace {

namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;

/// For a request's head, for the next request, and for any one wait within a body.
constexpr std::chrono::seconds timeout{30};
/// Each byte of a body buys this much time, so a client that moves under 10 kB a second is cut off in the end.
constexpr std::chrono::microseconds time_per_byte{100};
/// Closing a socket with unread input resets it, and the client may never see the answer. So it is read for this long.
constexpr std::chrono::seconds linger_time{10};
constexpr std::size_t head_bytes = 16 << 10, block_bytes = 64 << 10;

class Connection {
public:
    Connection(int socket, int stop) : socket_(socket), stop_(stop), user_(peer_user(socket)) {}

    /// False when the conversation is over.
    bool exchange(const std::string& peer, const Handler& handle) {
        deadline_ = Clock::now() + timeout;
        if (input_.empty() && !(await(POLLIN, stop_) && read_more(socket_, input_))) return false;
        deadline_ = Clock::now() + timeout;
        http::request_parser<http::buffer_body> parser;
        parser.header_limit(head_bytes);
        parser.body_limit(std::numeric_limits<std::uint64_t>::max());
        Request request{.peer = peer, .peer_user = user_};
        Response response;
        bool understood = false;
        try {
            read_head(parser, request);
            understood = true;
            request.read_body = [&](std::uint64_t most, const auto& take) { read_body(parser, most, take); };
            request.abandoned = [this] {
                pollfd watched{socket_, POLLRDHUP, 0};
                return ::poll(&watched, 1, 0) > 0;
            };
            response = handle(request);
        } catch (const Problem& problem) {
            response = problem_response(problem);
        }
        const bool whole = understood && parser.is_done();
        const bool again = whole && parser.keep_alive() && !response.stream;
        if (!write(response, again, parser.get().method() != http::verb::head)) return false;
        if (!whole) linger();
        return again;
    }

private:
    using Parser = http::request_parser<http::buffer_body>;

    /// False if time runs out first, or `also` becomes readable.
    bool await(short event, int also = -1) const {
        std::array<pollfd, 2> watched{{{socket_, event, 0}, {also, POLLIN, 0}}};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now()).count();
        if (left <= 0) return false;
        while (::poll(watched.data(), watched.size(), static_cast<int>(left)) < 0 && errno == EINTR) continue;
        return watched[0].revents != 0;
    }

    void credit(std::size_t bytes) {
        deadline_ = std::min(deadline_ + time_per_byte * static_cast<long>(bytes), Clock::now() + timeout);
    }

    /// Gives the parser what there is, and waits for more if that is too little. Returns how many bytes it took.
    std::size_t advance(Parser& parser) {
        boost::beast::error_code error = http::error::need_more;
        const std::size_t used = input_.empty() ? 0 : parser.put(boost::asio::buffer(input_), error);
        input_.erase(0, used);
        if (!error || error == http::error::need_buffer) return used;
        if (error == http::error::header_limit || (error == http::error::need_more && input_.size() > head_bytes)) {
            throw Problem(431, "too_large", "the request's headers are longer than 16 kB", "Send fewer.");
        }
        if (error != http::error::need_more) {
            throw Problem(400, "bad_request", "the request is not HTTP/1.1 (" + error.message() + ")",
                          "Use plain HTTP, or put a proxy for HTTPS in front.");
        }
        if (!await(POLLIN)) throw Problem(408, "too_slow", "the request did not arrive in time", "Send it again.");
        if (!read_more(socket_, input_))
            throw Problem(400, "bad_request", "the request was cut short", "Send it again.");
        return used;
    }

    void read_head(Parser& parser, Request& request) {
        while (!parser.is_header_done()) advance(parser);
        const auto& head = parser.get();
        request.method = head.method() == http::verb::head ? "GET" : std::string(head.method_string());
        for (const auto& field : head) {
            std::string& value = request.headers[lower_case(std::string(field.name_string()))];
            value += (value.empty() ? "" : ", ") + std::string(field.value());
        }
        // A proxy might disagree about where such a body ends, and "gzip, chunked" would be stored still compressed.
        if (request.headers.contains("transfer-encoding") &&
            lower_case(request.header("transfer-encoding")) != "chunked") {
            throw Problem(400, "bad_request", "its Transfer-Encoding is not chunked", "Send a Content-Length.");
        }
        read_target(std::string(head.target()), request);
    }

    void read_body(Parser& parser, std::uint64_t most, const std::function<void(std::string_view)>& take) {
        check_body_size(parser.content_length().value_or(0), most);
        deadline_ = Clock::now() + timeout;
        if (boost::beast::iequals(parser.get()[http::field::expect], "100-continue")) {
            send("HTTP/1.1 100 Continue\r\n\r\n");
        }
        std::array<char, block_bytes> block;
        for (std::uint64_t total = 0; !parser.is_done();) {
            http::buffer_body::value_type& room = parser.get().body();
            room.data = block.data();
            room.size = block.size();
            advance(parser);
            const std::size_t count = block.size() - room.size;
            check_body_size(total += count, most);
            credit(count);
            take({block.data(), count});
        }
    }

    /// Calls `put` with the count sent so far, until that is `size`.
    bool pump(std::size_t size, const std::function<ssize_t(std::size_t)>& put) {
        deadline_ = Clock::now() + timeout;
        for (std::size_t done = 0; done < size;) {
            const ssize_t count = put(done);
            if (count > 0) {
                done += count;
                credit(count);
            } else if (count == 0 || (errno != EAGAIN && errno != EINTR) || Clock::now() >= deadline_) {
                return false;
            } else {
                // A socket is called writable only once a third of its buffer is free, which may be megabytes. So when
                // time is up, one more try finds out how much the client has taken.
                await(POLLOUT);
            }
        }
        return true;
    }

    bool send(std::string_view bytes) {
        return pump(bytes.size(), [&](std::size_t done) {
            return ::send(socket_, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
        });
    }

    bool write(const Response& response, bool again, bool with_body) {
        struct stat file_status{};
        const int file = response.file ? ::fileno(response.file.get()) : -1;
        if (file >= 0 && ::fstat(file, &file_status) != 0) return false;
        const std::size_t size = file >= 0 ? file_status.st_size : response.body.size();

        std::string text = "HTTP/1.1 " + std::to_string(response.status) + " " + status_phrase(response.status);
        const auto add = [&](const std::string& name, const std::string& value) {
            text += "\r\n" + name + ": " + value;
        };
        add("Date", fmt::format("{:%a, %d %b %Y %T} GMT", fmt::gmtime(std::time(nullptr))));
        if (!response.type.empty()) add("Content-Type", response.type);
        if (!response.stream && response.status != 204) add("Content-Length", std::to_string(size));
        add("Connection", again ? "keep-alive" : "close");
        for (const auto& [name, value] : response.headers) add(name, value);
        if (!send(text + "\r\n\r\n" + (with_body ? response.body : ""))) return false;

        if (with_body && response.stream) response.stream([this](std::string_view piece) { return send(piece); });
        return !with_body || file < 0 ||
               pump(
                   size,
                   [&](std::size_t done) {
                       auto offset = static_cast<off_t>(done);
                       return ::sendfile(socket_, file, &offset, size - done);
                   });
    }

    void linger() {
        ::shutdown(socket_, SHUT_WR);
        deadline_ = Clock::now() + linger_time;
        while (await(POLLIN, stop_) && read_more(socket_, input_)) input_.clear();
    }

    int socket_, stop_;
    std::optional<uid_t> user_;
    std::string input_;
    Clock::time_point deadline_;
};

}  // namespace

std::string status_phrase(int status) {
    return std::string(http::obsolete_reason(http::int_to_status(status)));
}

void serve_connection(int socket, int stop, const std::string& peer, const Handler& handle) {
    Connection connection(socket, stop);
    while (connection.exchange(peer, handle)) continue;
}

}  // namespace sinew::server
