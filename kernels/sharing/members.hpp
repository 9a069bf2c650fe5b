// The members of a plain struct, without a list of them to keep up to date.
#pragma once

#include <boost/preprocessor/repetition.hpp>
#include <tuple>
#include <type_traits>

namespace sinew::sharing {

// An aggregate has N members if it takes N empty initialisers and no more.
#define SINEW_EMPTY_BRACES(z, index, unused) \
    {                                        \
    }
#define SINEW_MEMBERS_OF(z, count, unused)                                                                         \
    template <typename Struct>                                                                                     \
        requires(                                                                                                  \
            std::is_aggregate_v<Struct> && requires { Struct{BOOST_PP_ENUM_##z(count, SINEW_EMPTY_BRACES, )}; } && \
            !requires { Struct{BOOST_PP_ENUM_##z(count, SINEW_EMPTY_BRACES, ), {}}; })                             \
    auto members_of(Struct& whole) {                                                                               \
        auto& [BOOST_PP_ENUM_PARAMS_Z(z, count, member)] = whole;                                                  \
        return std::tie(BOOST_PP_ENUM_PARAMS_Z(z, count, member));                                                 \
    }
BOOST_PP_REPEAT_FROM_TO(1, 25, SINEW_MEMBERS_OF, )
#undef SINEW_MEMBERS_OF
#undef SINEW_EMPTY_BRACES

/// A class with constructors lists its own, as a `std::tie`.
template <typename Class>
    requires(!std::is_aggregate_v<Class>)
auto members_of(Class& whole) -> decltype(whole.members()) {
    return whole.members();
}

}  // namespace sinew::sharing
