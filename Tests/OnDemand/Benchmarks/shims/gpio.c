// Stands in for libgpiod 1, with one input line. $GPIO_DIRECTORY takes the place of /dev, and each byte that is written to
// the FIFO gpiochip0 in it is an edge to that level. A call that would enter the kernel makes one system call here too.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int edges = -1;
static char level;

DIR *opendir(const char *path) {
  int directory = open(strcmp(path, "/dev") ? path : getenv("GPIO_DIRECTORY"), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return directory < 0 ? NULL : fdopendir(directory);
}

void *gpiod_chip_open(const char *path) { return &edges; }
void gpiod_chip_close(void *chip) {}
const char *gpiod_chip_label(void *chip) { return "pinctrl-bcm2711"; }
void *gpiod_chip_get_line(void *chip, unsigned offset) { return &edges; }

int gpiod_line_request(void *line, const void *config, int initial) {
  int directory = open(getenv("GPIO_DIRECTORY"), O_PATH);
  edges = openat(directory, "gpiochip0", O_RDWR | O_NONBLOCK);
  close(directory);
  return edges < 0 ? -1 : 0;
}

int gpiod_line_event_get_fd(void *line) { return edges; }
int gpiod_line_event_read(void *line, void *event) { return read(edges, &level, 1) == 1 ? 0 : -1; }

int gpiod_line_get_value(void *line) {
  getppid();
  return level;
}
