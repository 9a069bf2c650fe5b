// A request is the handles that the worker has dropped, the name of a call, and its arguments. The answer is a failure
// or else the result. An empty name opens a backend, and an empty request closes it. A network is larger than
// most meshes, and is the same from job to job, so it travels only when it differs from the last.
#include "kernels/sharing/remote_backend.hpp"

#include <cstring>
#include <map>
#include <mutex>
#include <typeindex>

#include "kernels/forwarding_backend.hpp"
#include "kernels/sharing/wire.hpp"

namespace sinew::sharing {

struct Tenant::State {
    struct Held {
        std::vector<std::shared_ptr<void>> borrowed;  ///< The arrays of the call that made it, which must outlive it.
        std::type_index type;
        std::shared_ptr<void> handle;
    };

    template <Handle Type>
    std::uint64_t put_handle(std::unique_ptr<Type>& handle) {
        if (!handle) return 0;
        held.emplace(++last_number, Held{borrowed, typeid(Type), std::shared_ptr<Type>(std::move(handle))});
        return last_number;
    }

    template <Handle Type>
    void get_handle(std::uint64_t number, Type*& handle) {
        handle = nullptr;
        if (number == 0) return;
        const auto found = held.find(number);
        if (found == held.end() || found->second.type != typeid(Type)) fail_card("the GPU was sent an unknown handle");
        handle = static_cast<Type*>(found->second.handle.get());
        if constexpr (!std::is_const_v<Type>) changed = &found->second;
    }

    void close() {
        while (!held.empty()) held.erase(std::prev(held.end()));
        backend.reset();
    }

    Channel& channel;
    BackendSource source;
    std::unique_ptr<Backend> backend;
    std::map<std::uint64_t, Held> held;
    std::uint64_t last_number = 0;
    std::vector<std::shared_ptr<void>> borrowed;  ///< By the present call.
    Held* changed = nullptr;                      ///< By the present call, whose result must then outlive it.
    std::optional<PointNetwork> network;
};

namespace {

struct CallFailure {
    ErrorKind kind = ErrorKind::backend;
    std::string cause, remedy;
};
using CallStatus = std::optional<CallFailure>;

/// How the card's side holds an argument: a handle by a pointer, a network if it is new, and all else by value.
template <typename Parameter, typename Plain = std::remove_cvref_t<Parameter>>
using Received =
    std::conditional_t<Handle<Plain>, std::remove_reference_t<Parameter>*,
                       std::conditional_t<std::is_same_v<Plain, PointNetwork>, std::optional<Plain>, Plain>>;

template <typename Parameter>
decltype(auto) as_argument(Tenant::State& state, Received<Parameter>& received) {
    if constexpr (Handle<std::remove_cvref_t<Parameter>>) {
        if (received == nullptr) fail_card("the GPU was sent no handle");
        return *received;
    } else if constexpr (std::is_same_v<Parameter, const PointNetwork&>) {
        if (received) state.network = std::move(received);
        if (!state.network) fail_card("the GPU was sent no network");
        return std::as_const(*state.network);
    } else {
        return std::as_const(received);
    }
}

template <typename Member>
struct Signature;

template <typename Returned, typename... Parameters>
struct Signature<Returned (Backend::*)(Parameters...)> {
    using Result = Returned;

    template <auto call>
    static void answer(Tenant::State& state, Reader<Tenant::State>& request) {
        std::tuple<Received<Parameters>...> received;
        request.get(received);
        state.borrowed = std::move(request.borrowed);
        const auto run = [&](Received<Parameters>&... each) {
            return (*state.backend.*call)(as_argument<Parameters>(state, each)...);
        };
        Writer<Tenant::State> reply{state.channel, state};
        if constexpr (std::is_void_v<Result>) {
            std::apply(run, received);
            reply.put_all(CallStatus());
        } else {
            const auto result = std::make_shared<Result>(std::apply(run, received));
            if (state.changed != nullptr) state.changed->borrowed.push_back(result);
            reply.put_all(CallStatus(), *result);
        }
    }
};

using Answerer = void (*)(Tenant::State&, Reader<Tenant::State>&);

std::map<std::string, Answerer>& answerers() {
    static std::map<std::string, Answerer> by_name;
    return by_name;
}

/// Merely to send a call enters it in the table by which it is answered, so there is no second list of calls.
template <auto call>
const auto call_entry = answerers()
                            .emplace(typeid(std::integral_constant<decltype(call), call>).name(),
                                     &Signature<decltype(call)>::template answer<call>)
                            .first;

class RemoteBackend final : public ForwardingBackend<RemoteBackend> {
    template <typename Type>
    struct RemoteHandle final : Type {
        RemoteBackend* backend = nullptr;
        std::uint64_t number = 0;

        ~RemoteHandle() override { backend->drop(number); }
    };

public:
    explicit RemoteBackend(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {
        name_ = exchange<std::string>("");
    }

    ~RemoteBackend() override {
        try {
            connection_->channel.discard();
            connection_->channel.send();
            connection_->channel.trim();
        } catch (const Error&) {
            connection_->broken = true;
        }
    }

    [[nodiscard]] std::string name() const override { return name_; }

    template <auto call, typename... Arguments>
    auto forward(const char*, Arguments&&... arguments) {
        return exchange<typename Signature<decltype(call)>::Result>(call_entry<call>->first, arguments...);
    }

    template <Handle Type>
    static std::uint64_t put_handle(const Type* handle) {
        return handle == nullptr ? 0 : dynamic_cast<const RemoteHandle<Type>&>(*handle).number;
    }

    template <Handle Type>
    void get_handle(std::uint64_t number, std::unique_ptr<Type>& handle) {
        if (number == 0) return;
        auto remote = std::make_unique<RemoteHandle<Type>>();
        remote->backend = this;
        remote->number = number;
        handle = std::move(remote);
    }

private:
    template <typename Result, typename... Arguments>
    Result exchange(const std::string& call, Arguments&... arguments) {
        const std::lock_guard lock(calling_);
        if (connection_->broken) fail_card("the GPU failed in an earlier step");
        Channel& channel = connection_->channel;
        channel.discard();
        sent_network_.reset();
        Writer<RemoteBackend>{channel, *this}.put_all(take_dropped(), call, outgoing(arguments)...);
        connection_->broken = true;
        channel.send();
        Reader<RemoteBackend> reply{connection_->await(), *this};
        connection_->broken = false;
        if (const auto failure = reply.next<CallStatus>())
            throw Error(failure->kind, "", failure->cause, failure->remedy);
        if (sent_network_) connection_->network = std::exchange(sent_network_, {});
        if constexpr (!std::is_void_v<Result>) return reply.next<Result>();
    }

    template <typename Argument>
    static Argument&& outgoing(Argument&& argument) {
        return std::forward<Argument>(argument);
    }

    /// Nothing if the card's side has it.
    const std::optional<PointNetwork>& outgoing(const PointNetwork& network) {
        const auto same = [](const auto& a, const auto& b) {
            return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof a[0]) == 0);
        };
        std::optional<PointNetwork>& known = connection_->network;
        if (!known || !same(known->layers, network.layers) || !same(known->values, network.values)) {
            known.reset();  // Until the call has succeeded, either might be there.
            sent_network_ = network;
        }
        return sent_network_;
    }

    void drop(std::uint64_t number) {
        const std::lock_guard lock(dropping_);
        dropped_.push_back(number);
    }

    std::vector<std::uint64_t> take_dropped() {
        const std::lock_guard lock(dropping_);
        return std::exchange(dropped_, {});
    }

    std::shared_ptr<Connection> connection_;
    std::string name_;
    std::optional<PointNetwork> sent_network_;  ///< By the present call.
    std::mutex calling_, dropping_;
    std::vector<std::uint64_t> dropped_;
};

struct NoHandles {};

}  // namespace

void greet(Channel& channel, const Greeting& greeting) {
    NoHandles side;
    Writer<NoHandles>{channel, side}.put(greeting);
    channel.send();
}

void greet_and_close(ChannelEnd end, const Greeting& greeting) try {
    Channel channel(std::move(end));
    greet(channel, greeting);
} catch (const Error&) {
    return;  // The worker has gone.
}

Greeting greeting_in(std::span<const std::byte> message) {
    NoHandles side;
    return Reader<NoHandles>{message, side}.next<Greeting>();
}

std::span<const std::byte> Connection::await() {
    const auto message = channel.receive(patience_seconds);
    if (message) return *message;
    timed_out = true;
    channel.shut();
    fail_card("the GPU did not answer in time");
}

std::unique_ptr<Backend> open_remote_backend(std::shared_ptr<Connection> connection) {
    return std::make_unique<RemoteBackend>(std::move(connection));
}

Tenant::Tenant(Channel& channel, BackendSource source) : state_(new State{channel}) {
    state_->source = std::move(source);
}

Tenant::~Tenant() {
    state_->close();
}

bool Tenant::answer(std::span<const std::byte> request) {
    State& state = *state_;
    if (request.empty()) {
        state.close();
        return true;
    }
    Writer<State> reply{state.channel, state};
    CallStatus status;
    try {
        Reader<State> reader{request, state};
        for (const std::uint64_t number : reader.next<std::vector<std::uint64_t>>()) state.held.erase(number);
        if (const auto call = reader.next<std::string>(); call.empty()) {
            state.close();
            state.backend = state.source();
            reply.put_all(CallStatus(), state.backend->name());
        } else if (const auto found = answerers().find(call); found != answerers().end() && state.backend) {
            found->second(state, reader);
        } else {
            fail_card("the GPU's process does not know a call that it was sent");
        }
    } catch (const Error& error) {
        status = {error.kind(), error.cause(), error.remedy()};
    } catch (const std::exception& error) {
        status = {ErrorKind::backend, std::string("the GPU's process failed: ") + error.what(), "Use --backend cpu."};
    }
    state.borrowed.clear();
    state.changed = nullptr;
    if (!status) return true;
    state.channel.discard();
    reply.put(status);
    return status->kind != ErrorKind::backend;
}

}  // namespace sinew::sharing
