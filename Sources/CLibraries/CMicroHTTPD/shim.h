// Swift would otherwise rename the constants, and differently for each version of the library.
#define enum_extensibility(kind)
#include <microhttpd.h>

// Swift cannot call a function that takes any number of arguments.
static inline struct MHD_Daemon *pd_mhd_start(unsigned flags, MHD_AccessHandlerCallback handler, void *server,
                                              MHD_RequestCompletedCallback completed,
                                              MHD_NotifyConnectionCallback connected,
                                              const struct MHD_OptionItem *options) {
  return MHD_start_daemon(flags, 0, NULL, NULL, handler, server, MHD_OPTION_NOTIFY_COMPLETED, completed, server,
                          MHD_OPTION_NOTIFY_CONNECTION, connected, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}
static inline int pd_mhd_epoll(struct MHD_Daemon *daemon) {
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}
static inline int pd_mhd_socket(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}
static inline const struct sockaddr *pd_mhd_peer(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
}
