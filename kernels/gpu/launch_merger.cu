#include <algorithm>

#include "kernels/gpu/launch_merger.hpp"

namespace sinew::gpu {

void LaunchMerger::join(Member& member) {
    const std::lock_guard lock(guard_);
    member.position = 0;
    members_.push_back(&member);
}

void LaunchMerger::leave(Member& member) {
    const std::lock_guard lock(guard_);
    std::erase(members_, &member);
    prompt();
}

void LaunchMerger::set_in_call(Member& member, bool in_call) {
    const std::lock_guard lock(guard_);
    member.in_call = in_call;
    prompt();
}

cudaError_t LaunchMerger::launch(Member& member, const Launch& launch) {
    std::unique_lock lock(guard_);
    member.launch = &launch;
    // Even, so that a wait has a position between two kernels.
    member.position = positions_.try_emplace(launch.queue, 2 * (positions_.size() + 1)).first->second;
    return hold(member, lock);
}

cudaError_t LaunchMerger::wait(Member& member) {
    std::unique_lock lock(guard_);
    member.launch = nullptr;
    member.position |= 1;
    return hold(member, lock);
}

LaunchMerger::Member* LaunchMerger::next_to_go() const {
    if (serving_) return nullptr;
    Member* first = nullptr;
    for (Member* const member : members_) {
        if (member->in_call && !member->held) return nullptr;
        if (member->held && (first == nullptr || member->position < first->position)) first = member;
    }
    return first;
}

void LaunchMerger::prompt() const {
    if (Member* const first = next_to_go()) first->resumed.notify_one();
}

cudaError_t LaunchMerger::hold(Member& member, std::unique_lock<std::mutex>& lock) {
    member.held = true;
    prompt();
    const auto may_catch_up = [&](const Member* other) { return !other->held && other->position < member.position; };
    while (member.held) {
        if (next_to_go() != &member) {
            member.resumed.wait(lock);
        } else if (Clock::now() < patient_until_ && std::any_of(members_.begin(), members_.end(), may_catch_up)) {
            member.resumed.wait_until(lock, patient_until_);
        } else {
            serve(member, lock);
        }
    }
    return member.status;
}

void LaunchMerger::serve(const Member& first, std::unique_lock<std::mutex>& lock) {
    const Launch* const launch = first.launch;
    std::vector<Member*> group;
    std::vector<const void*> arguments;
    unsigned blocks = 0;
    for (Member* const member : members_) {
        if (!member->held || (member->launch == nullptr) != (launch == nullptr)) continue;
        if (launch != nullptr) {
            if (member->launch->queue != launch->queue || group.size() == launch->most_merged) continue;
            arguments.push_back(member->launch->arguments);
            blocks = std::max(blocks, member->launch->blocks);
        }
        group.push_back(member);
    }

    serving_ = true;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    const cudaError_t status =
        launch != nullptr ? launch->queue(arguments, blocks, stream_) : cudaStreamSynchronize(stream_);
    const Clock::time_point end = Clock::now();
    lock.lock();
    serving_ = false;
    // An asset that is busy on the host is waited for, but never for longer than the card has just worked.
    if (launch == nullptr) patient_until_ = std::max(patient_until_, end + (end - start));

    for (Member* const member : group) {
        member->status = status;
        member->held = false;
        member->resumed.notify_one();
    }
    prompt();
}

}  // namespace sinew::gpu
