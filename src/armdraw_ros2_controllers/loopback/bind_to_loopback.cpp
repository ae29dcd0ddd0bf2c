// Preloaded into a program, this keeps its TCP servers on loopback.
//
// ur_robot_driver always listens on every interface, with no password, and has no setting for that.
// A network namespace would hide it too, but Ubuntu forbids those to ordinary users, and one would
// also hide the driver from their other terminals.

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

static bool is_stream(int socket) {
  int type = 0;
  socklen_t size = sizeof type;
  return getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

extern "C" int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
  sockaddr_in local{};
  if (size >= sizeof local && address->sa_family == AF_INET && is_stream(socket)) {
    std::memcpy(&local, address, sizeof local);
    if (local.sin_addr.s_addr == htonl(INADDR_ANY)) local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return static_cast<int>(syscall(SYS_bind, socket, &local, sizeof local));
  }
  return static_cast<int>(syscall(SYS_bind, socket, address, size));
}
