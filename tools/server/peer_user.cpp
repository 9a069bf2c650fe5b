#include "tools/server/peer_user.hpp"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>

#include "io/posix.hpp"

namespace sinew::server {
namespace {

union Endpoint {
    sockaddr_in6 six;
    sockaddr_in four;
    sockaddr any;
};

void copy_endpoint(const Endpoint& endpoint, __be16& port, __be32* address) {
    if (endpoint.any.sa_family == AF_INET) {
        port = endpoint.four.sin_port;
        *address = endpoint.four.sin_addr.s_addr;
    } else {
        port = endpoint.six.sin6_port;
        std::memcpy(address, &endpoint.six.sin6_addr, sizeof(in6_addr));
    }
}

}  // namespace

std::optional<uid_t> peer_user(int socket) {
    Endpoint own{}, peer{};
    socklen_t size = sizeof own;
    if (::getsockname(socket, &own.any, &size) != 0 || ::getpeername(socket, &peer.any, &size) != 0) return {};
    struct {
        nlmsghdr header;
        inet_diag_req_v2 body;
    } query{{.nlmsg_len = sizeof query, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
            {.sdiag_family = static_cast<__u8>(own.any.sa_family), .sdiag_protocol = IPPROTO_TCP}};
    inet_diag_sockid& id = query.body.id;
    copy_endpoint(peer, id.idiag_sport, id.idiag_src);
    copy_endpoint(own, id.idiag_dport, id.idiag_dst);
    id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;

    struct {
        nlmsghdr header;
        inet_diag_msg body;
    } reply{};
    const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
    if (::send(kernel.number(), &query, sizeof query, 0) < 0 ||
        ::recv(kernel.number(), &reply, sizeof reply, MSG_DONTWAIT) != static_cast<ssize_t>(sizeof reply) ||
        reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) {
        return {};
    }
    // A closed socket has no inode and is reported as root's. With no match, the kernel offers a listener on the port.
    if (reply.body.idiag_inode == 0 || reply.body.id.idiag_dport != id.idiag_dport) return {};
    return reply.body.idiag_uid;
}

}  // namespace sinew::server
