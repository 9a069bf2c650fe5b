#include "tools/server/service_worker.hpp"

#include <cstdlib>

#include "tools/common/request.hpp"
#include "tools/server/archives.hpp"

namespace sinew::server {
namespace {

/// JSON text has line breaks only between its values.
std::string on_one_line(std::string_view json) {
    std::string line;
    for (std::size_t start = 0, end = 0; start < json.size(); start = json.find_first_not_of("\n ", end)) {
        end = std::min(json.find('\n', start), json.size());
        line += json.substr(start, end - start);
    }
    return line;
}

std::string run_confined(const Json& task, const farm::ProgressCallback& on_progress, CardLink& card) {
    std::string folders = task["result"];
    for (const Json& need : task["needs"]) folders += ":" + need.get<std::string>();
    ::setenv("SINEW_CONFINE", folders.c_str(), 1);
    const auto result = tools::run_request(task["request"].dump(),
                                           {.many_jobs = true, .on_progress = on_progress, .shared_card = &card});
    return std::to_string(static_cast<int>(tools::status_of(result))) + on_one_line(tools::json_of(result));
}

std::string do_task(const std::string& text, const farm::ProgressCallback& on_progress, CardLink& card) {
    const Json task = Json::parse(text);
    const fs::path result = farm::path_in(task["result"]);
    try {
        std::error_code failure;
        fs::current_path(farm::path_in(task["folder"]), failure);
        // A job that is run again finds what its first try left.
        if (!failure) fs::remove_all(result, failure);
        if (!failure) fs::create_directory(result, failure);
        if (failure) farm::refuse_write(result, failure);
        if (task.contains("request")) return run_confined(task, on_progress, card);
        unpack_archive(farm::path_in(task["archive"]), result, task["bytes"]);
        return "0";
    } catch (const Error& error) {
        return tools::error_reply(error);
    }
}

}  // namespace

tools::Status work_for_service(double job_seconds) {
    farm::serve_pool(job_seconds, do_task);
    return tools::Status::done;
}

}  // namespace sinew::server
