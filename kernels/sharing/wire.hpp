// The arguments and results of a backend's calls, as bytes. Both sides are the same build, so bytes keep their layout.
//
// A value may be flat (numbers, and arrays and structs of them), a vector, span, string, optional, array, pair or
// tuple of values, a plain struct of values, or a pointer to a handle. Handles stay with the card and travel as
// numbers, so each side brings its own `put_handle` and `get_handle`.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/sharing/channel.hpp"
#include "kernels/sharing/members.hpp"

namespace sinew::sharing {

template <typename Type>
concept Handle = std::has_virtual_destructor_v<Type>;

template <typename Type>
concept HandlePointer = Handle<typename std::pointer_traits<Type>::element_type>;

template <typename Type>
concept Span = std::is_same_v<Type, std::span<typename Type::element_type>>;

template <typename Type>
concept Growable = requires(Type items) { items.resize(0); };

template <typename Type>
concept Optional = std::is_same_v<Type, std::optional<typename Type::value_type>>;

template <typename Type>
concept TupleLike = requires { std::tuple_size<Type>::value; };

/// Whether its bytes mean the same in another process.
template <typename Type>
constexpr bool is_flat() {
    if constexpr (!std::is_trivially_copyable_v<Type> || std::is_pointer_v<Type> || Span<Type>) {
        return false;
    } else if constexpr (std::is_array_v<Type>) {
        return is_flat<std::remove_extent_t<Type>>();
    } else if constexpr (requires { typename Type::value_type; }) {
        return !std::is_same_v<Type, std::string_view> && is_flat<typename Type::value_type>();
    } else if constexpr (requires(Type whole) { members_of(whole); }) {
        using Members = decltype(members_of(std::declval<Type&>()));
        return []<typename... Each>(std::tuple<Each&...>*) {
            return (is_flat<std::remove_cv_t<Each>>() && ...);
        }(static_cast<Members*>(nullptr));
    } else {
        return true;
    }
}

template <typename Type>
concept Flat = is_flat<std::remove_cv_t<Type>>();

template <typename Side>
struct Writer {
    Channel& channel;
    Side& side;

    /// Takes a `unique_ptr`'s handle away, which is why the value is not const.
    template <typename Value>
    void put(Value& value) {
        using Type = std::remove_cv_t<Value>;
        if constexpr (Handle<Type>) {
            put_all(side.put_handle(&value));
        } else if constexpr (HandlePointer<Type>) {
            put_all(side.put_handle(value));
        } else if constexpr (Flat<Type>) {
            channel.append(&value, sizeof value);
        } else if constexpr (Span<Type> || Growable<Type>) {
            put_all(std::uint64_t{value.size()});
            if constexpr (Flat<typename Type::value_type>) {
                channel.append(value.data(), std::span(value).size_bytes());
            } else {
                for (auto& item : value) put(item);
            }
        } else if constexpr (Optional<Type>) {
            put_all(value.has_value());
            if (value) put(*value);
        } else if constexpr (TupleLike<Type>) {
            std::apply([&](auto&... items) { put_all(items...); }, value);
        } else {
            put_all(members_of(value));
        }
    }

    template <typename... Values>
    void put_all(Values&&... values) {
        (put(values), ...);
    }
};

/// Copies all that it reads, since the other side could change the message after it has been checked.
template <typename Side>
struct Reader {
    std::span<const std::byte> rest;
    Side& side;
    std::vector<std::shared_ptr<void>> borrowed;  ///< What the spans that were read point into.

    template <typename Type>
    void get(Type& value) {
        if constexpr (HandlePointer<Type>) {
            side.get_handle(next<std::uint64_t>(), value);
        } else if constexpr (Flat<Type>) {
            copy(&value, sizeof value);
        } else if constexpr (Span<Type>) {
            static_assert(std::is_const_v<typename Type::element_type>, "a call returns its results");
            const auto items = std::make_shared<std::vector<typename Type::value_type>>();
            get(*items);
            value = *items;
            borrowed.push_back(items);
        } else if constexpr (Growable<Type>) {
            using Item = typename Type::value_type;
            const auto count = next<std::uint64_t>();
            require(count, Flat<Item> ? sizeof(Item) : 1);
            value.resize(count);
            if constexpr (Flat<Item>) {
                copy(value.data(), count * sizeof(Item));
            } else {
                for (Item& item : value) get(item);
            }
        } else if constexpr (Optional<Type>) {
            value.reset();
            if (next<std::uint8_t>() != 0) get(value.emplace());
        } else if constexpr (TupleLike<Type>) {
            std::apply([&](auto&... items) { (get(items), ...); }, value);
        } else {
            auto members = members_of(value);
            get(members);
        }
    }

    template <typename Type>
    Type next() {
        Type value{};
        get(value);
        return value;
    }

    void require(std::size_t count, std::size_t bytes_each) const {
        if (count > rest.size() / bytes_each) fail_card("a message for the GPU is cut short");
    }

    void copy(void* to, std::size_t bytes) {
        require(bytes, 1);
        if (bytes > 0) std::memcpy(to, rest.data(), bytes);
        rest = rest.subspan(bytes);
    }
};

}  // namespace sinew::sharing
