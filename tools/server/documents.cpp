#include "tools/server/documents.hpp"

#include <fmt/chrono.h>

#include <array>
#include <chrono>
#include <cmath>

#include "tools/common/request.hpp"

namespace sinew::server {

std::string dumped(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Json timestamp(const Json& seconds) {
    if (seconds.is_null()) return {};
    const long long milliseconds = std::llround(1000 * seconds.get<double>());
    return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(milliseconds / 1000), milliseconds % 1000);
}

double in_thousandths(double number) {
    return std::round(1000 * number) / 1000;
}

Json problem_document(const Problem& problem) {
    const std::string file = tools::text_from_bytes(problem.file), cause = problem.what();
    std::string detail = (file.empty() ? "" : file + ": ") + cause + ". " + problem.remedy;
    if (file.empty()) detail[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(detail[0])));
    Json document;
    document["type"] = "about:blank";
    document["title"] = status_phrase(problem.status);
    document["status"] = problem.status;
    document["detail"] = detail;
    document["code"] = problem.code;
    if (!file.empty()) document["file"] = file;
    document["cause"] = cause;
    document["remedy"] = problem.remedy;
    return document;
}

Problem problem_of(const Error& error) {
    if (farm::is_disk_failure(error)) {
        return {507, "storage", "the result was lost: " + error.cause(),
                "Make room in the data folder, and try again."};
    }
    constexpr std::array statuses{500, 422, 422, 500, 409};  // In the order of `ErrorKind`.
    const auto kind = static_cast<std::size_t>(error.kind());
    Problem problem(statuses.at(kind), tools::error_words.at(kind), error.cause(), error.remedy());
    problem.file = error.file();
    return problem;
}

Problem problem_of(const farm::JobResult& result) {
    Problem problem = problem_of(farm::error_in(Json::parse(result.reply)));
    if (result.ending == farm::Outcome::out_of_time) problem.code = "out_of_time";
    if (result.ending == farm::Outcome::out_of_memory) problem.code = "out_of_memory";
    return problem;
}

Problem storage_problem(std::error_code reason) {
    return {507, "storage", "the service cannot use its data folder (" + reason.message() + ")",
            "Make room there, or delete versions, and try again."};
}

Problem current_problem() {
    try {
        throw;
    } catch (const Problem& problem) {
        return problem;
    } catch (const Error& error) {
        return problem_of(error);
    } catch (const fs::filesystem_error& error) {
        return storage_problem(error.code());
    } catch (const std::exception& error) {
        return {500, "internal", error.what(), "This is a fault in sinew; please report it."};
    }
}

}  // namespace sinew::server
