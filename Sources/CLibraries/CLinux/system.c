#define _GNU_SOURCE
#include "CLinux.h"

#include <fcntl.h>
#include <linux/spi/spidev.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

int pd_spi_set_mode_0(int fd) {
  uint8_t mode = SPI_MODE_0;
  return ioctl(fd, SPI_IOC_WR_MODE, &mode);
}

int pd_spi_transfer(int fd, const uint8_t *tx, uint8_t *rx, uint32_t length, uint32_t hertz) {
  struct spi_ioc_transfer transfer = {
      .tx_buf = (uintptr_t)tx, .rx_buf = (uintptr_t)rx, .len = length, .speed_hz = hertz, .bits_per_word = 8};
  return ioctl(fd, SPI_IOC_MESSAGE(1), &transfer);
}

int pd_peer_uid(int socket, uint32_t *uid) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) < 0) return -1;
  *uid = peer.uid;
  return 0;
}

int pd_exchange_files(const char *first, const char *second) {
  return renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE);
}

void pd_close_descriptors(void) { close_range(STDERR_FILENO + 1, ~0U, 0); }

void pd_name_thread(const char *name) { pthread_setname_np(pthread_self(), name); }

void pd_trim_heap(void) { malloc_trim(0); }

// Swift looks for the arguments just before the environment, and finds none once a preloaded library has set a
// variable. glibc hands them to every constructor.
static char **arguments;

__attribute__((constructor)) static void keep_arguments(int count, char **vector) {
  (void)count;
  arguments = vector;
}

const char *pd_argument(size_t index) { return arguments[index]; }
