// What Swift cannot import: ioctl macros, GNU extensions, and two incompatible versions of libgpiod.
// A function that fails returns -1 or NULL and sets errno.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <sys/timex.h>

int pd_spi_set_mode_0(int fd);
int pd_spi_transfer(int fd, const uint8_t *tx, uint8_t *rx, uint32_t length, uint32_t hertz);
int pd_peer_uid(int socket, uint32_t *uid);
int pd_exchange_files(const char *first, const char *second);
void pd_close_descriptors(void);
void pd_name_thread(const char *name);
void pd_trim_heap(void);
// NULL after the last.
const char *pd_argument(size_t index);

typedef struct pd_line pd_line;

int pd_gpio_label(const char *chip_path, char *label, size_t size);
// `pull` is positive for up, negative for down and zero for neither.
pd_line *pd_gpio_input(const char *chip_path, unsigned offset, int pull);
pd_line *pd_gpio_output(const char *chip_path, unsigned offset, bool level);
// Readable when there is an edge to take.
int pd_gpio_fd(pd_line *line);
int pd_gpio_take_edge(pd_line *line);
int pd_gpio_get(pd_line *line);
int pd_gpio_set(pd_line *line, bool level);
void pd_gpio_release(pd_line *line);
