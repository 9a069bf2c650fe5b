#include "tools/farm/remote_pool.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "io/posix.hpp"
#include "sinew/version.hpp"
#include "tools/common/request.hpp"

namespace sinew::farm {

RemotePool::RemotePool(int socket, const BatchOptions& options) : socket_(socket), options_(options) {
    ::fcntl(socket_, F_SETFD, FD_CLOEXEC);
}

int RemotePool::join(const ProgressCallback& on_progress) {
    send_message({{"engine", version()},
                  {"backend", options_.shared.value("backend", "auto")},
                  {"seconds", options_.seconds},
                  {"megabytes", options_.megabytes}});
    while (workers_ == 0) {
        if (on_progress && !on_progress({"0 assets, waiting for a worker"})) {
            throw Error(ErrorKind::cancelled, options_.input.string(), "the batch was stopped",
                        "Run the same command again to go on.");
        }
        listen(std::chrono::milliseconds(200));
    }
    return workers_;
}

void RemotePool::submit(PoolJob job) {
    send_message({{"ticket", ++last_ticket_}, {"task", job.request}});
    jobs_.emplace(last_ticket_, std::move(job));
}

void RemotePool::listen(std::chrono::milliseconds timeout) {
    pollfd watched{.fd = socket_, .events = POLLIN};
    if (::poll(&watched, 1, static_cast<int>(timeout.count())) <= 0) return;
    if (!read_more(socket_, received_)) {
        throw Error(ErrorKind::cancelled, options_.input.string(), "the farm was stopped",
                    "Run the same command again to go on.");
    }
    for (std::size_t end = 0; (end = received_.find('\n')) != std::string::npos;) {
        const Json message = Json::parse(received_.substr(0, end));
        received_.erase(0, end + 1);
        handle_message(message);
    }
}

void RemotePool::send_message(const Json& message) const {
    send_all(socket_, message.dump() + "\n");  // If the farm has gone, `listen` reports it.
}

void RemotePool::handle_message(const Json& message) {
    if (message.contains("error")) throw error_in(message);
    if (message.contains("workers")) workers_ = message["workers"].get<int>();
    const auto entry = jobs_.extract(message.value("ticket", std::size_t{0}));
    if (entry.empty()) return;
    const PoolJob& job = entry.mapped();
    if (message.contains("lost")) {
        const Error error(ErrorKind::internal, "", message["lost"].get<std::string>(), "Run again with --retry.");
        return job.on_end({Outcome::crashed, tools::error_reply(error)});
    }
    job.on_progress({message["read"].get<std::string>()});
    job.on_end(
        {message["ending"].get<Outcome>(), message["reply"].get<std::string>(), message["seconds"].get<double>()});
}

}  // namespace sinew::farm
