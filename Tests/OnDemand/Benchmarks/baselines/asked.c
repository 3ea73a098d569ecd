// The least that a program can do between a pet that asks in and the servo: no rules, checksum, storage or log.
// Usage: asked PWM_DIRECTORY SERIAL_PORT GPIO_FIFO
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static int open_or_exit(const char *path, int flags) {
  int file = open(path, flags | O_NOCTTY);
  if (file < 0) err(1, "%s", path);
  return file;
}

int main(int argc, char **argv) {
  if (argc != 4 || chdir(argv[1]) < 0) errx(64, "usage: asked PWM_DIRECTORY SERIAL_PORT GPIO_FIFO");
  int duty_cycle = open_or_exit("duty_cycle", O_WRONLY), enable = open_or_exit("enable", O_WRONLY);
  struct pollfd inputs[] = {{open_or_exit(argv[2], O_RDONLY), POLLIN}, {open_or_exit(argv[3], O_RDWR), POLLIN}};
  struct termios raw;
  tcgetattr(inputs[0].fd, &raw);
  cfmakeraw(&raw);
  tcsetattr(inputs[0].fd, TCSANOW, &raw);

  while (poll(inputs, 2, -1) > 0) {
    char bytes[32];
    int is_tag = inputs[0].revents, count = read(inputs[!is_tag].fd, bytes, sizeof bytes);
    if (count < 1) err(1, "read");
    int asks = is_tag ? count == 14 && !memcmp(bytes + 1, "0F00A1B2C3", 10) : bytes[0];
    if (asks && (write(duty_cycle, "1214000", 7) < 0 || pwrite(enable, "1", 1, 0) < 0)) err(1, "write");
  }
}
