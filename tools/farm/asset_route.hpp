// What a worker does with one asset of a batch.
#pragma once

#include <string>

#include "tools/farm/farm_files.hpp"
#include "tools/farm/worker.hpp"

namespace sinew::farm {

/// A task has "root", "name", "folder" and "output" as in batch_assets.hpp; "options" for `rig`; "threads";
/// "many_jobs", if the batch is worth a GPU's start; "previous", a record with the same key, if there is one; and
/// "mode":
///
/// - "work" writes its files in the folder "staging", and replies with a journal record;
/// - "probe" replies with an empty object, and so does "verify", which only compares the hashes;
/// - "estimate" replies with "route", "seconds" and "bytes".
///
/// The reply is null if "previous" still holds, and an `error_reply` if the whole batch must stop. The stage of its one
/// progress report is the record's "read", so that the pool's side has that if the worker dies.
std::string do_asset(const std::string& task_text, const ProgressCallback& on_progress, CardLink& card);

/// Whether the task has a "previous", and all that it read and wrote is as it was. This parses none of it.
bool is_unchanged(const Json& task);

/// A record's "read", as far as it is known without parsing: the input and the files that the options name.
Json named_files(const Json& task);

/// A record's "result", for an asset with no output.
Json empty_result(const Json& input, const char* status, const std::string& reason);
Json failed_result(const Json& task, const Error& error);

}  // namespace sinew::farm
