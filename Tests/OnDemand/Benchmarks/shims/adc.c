// Preloaded into every contender: makes a plain file answer spidev's requests as an MCP3008 would.
// The file's first two bytes are the light level. One pread stands for the one system call of a transfer.
#define _GNU_SOURCE
#include <linux/spi/spidev.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

int ioctl(int file, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  if (request == SPI_IOC_WR_MODE) return 0;
  if (request != SPI_IOC_MESSAGE(1)) return syscall(SYS_ioctl, file, request, argument);

  static unsigned transfers;
  uint16_t level;
  if (pread(file, &level, sizeof level, 0) != sizeof level) return -1;
  level += transfers++ % 7;  // A real reading wavers.
  uint8_t *reply = (uint8_t *)(uintptr_t)((struct spi_ioc_transfer *)argument)->rx_buf;
  reply[0] = 0, reply[1] = level >> 8, reply[2] = level & 0xFF;
  return 3;
}
