// One interface over libgpiod 1.6 (bookworm) and 2.x (trixie). gpiod.h has no version macro,
// but only 1.x defines GPIOD_LINE_BULK_MAX_LINES.
#include "CLinux.h"

#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <stdlib.h>

static const char consumer[] = "petdoord";

static pd_line *fail(pd_line *line) {
  int saved = errno;
  pd_gpio_release(line);
  errno = saved;
  return NULL;
}

#ifdef GPIOD_LINE_BULK_MAX_LINES

struct pd_line {
  struct gpiod_chip *chip;
  struct gpiod_line *line;
};

int pd_gpio_label(const char *path, char *label, size_t size) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  snprintf(label, size, "%s", gpiod_chip_label(chip));
  gpiod_chip_close(chip);
  return 0;
}

static pd_line *request(const char *path, unsigned offset, int type, int flags, int initial) {
  struct gpiod_line_request_config config = {consumer, type, flags};
  pd_line *line = calloc(1, sizeof *line);
  if (!line || !(line->chip = gpiod_chip_open(path)) ||
      !(line->line = gpiod_chip_get_line(line->chip, offset)) ||
      gpiod_line_request(line->line, &config, initial) < 0)
    return fail(line);
  return line;
}

pd_line *pd_gpio_input(const char *path, unsigned offset, int pull) {
  int flags = pull > 0   ? GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP
              : pull < 0 ? GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_DOWN
                         : GPIOD_LINE_REQUEST_FLAG_BIAS_DISABLE;
  return request(path, offset, GPIOD_LINE_REQUEST_EVENT_BOTH_EDGES, flags, 0);
}

pd_line *pd_gpio_output(const char *path, unsigned offset, bool initial) {
  return request(path, offset, GPIOD_LINE_REQUEST_DIRECTION_OUTPUT, 0, initial);
}

int pd_gpio_fd(pd_line *line) { return gpiod_line_event_get_fd(line->line); }

int pd_gpio_take_edge(pd_line *line) {
  struct gpiod_line_event event;
  return gpiod_line_event_read(line->line, &event);
}

int pd_gpio_get(pd_line *line) { return gpiod_line_get_value(line->line); }

int pd_gpio_set(pd_line *line, bool value) { return gpiod_line_set_value(line->line, value); }

void pd_gpio_release(pd_line *line) {
  if (!line) return;
  if (line->chip) gpiod_chip_close(line->chip);
  free(line);
}

#else

struct pd_line {
  struct gpiod_line_request *request;
  struct gpiod_edge_event_buffer *events;
  unsigned offset;
};

int pd_gpio_label(const char *path, char *label, size_t size) {
  struct gpiod_chip *chip = gpiod_chip_open(path);
  if (!chip) return -1;
  struct gpiod_chip_info *info = gpiod_chip_get_info(chip);
  int result = info ? 0 : -1, saved = errno;
  if (info) snprintf(label, size, "%s", gpiod_chip_info_get_label(info));
  gpiod_chip_info_free(info);
  gpiod_chip_close(chip);
  errno = saved;
  return result;
}

// Takes ownership of `settings`.
static pd_line *request(const char *path, unsigned offset, struct gpiod_line_settings *settings) {
  pd_line *line = calloc(1, sizeof *line);
  struct gpiod_line_config *lines = gpiod_line_config_new();
  struct gpiod_request_config *config = gpiod_request_config_new();
  struct gpiod_chip *chip = NULL;
  if (line && lines && config && (line->events = gpiod_edge_event_buffer_new(1)) &&
      gpiod_line_config_add_line_settings(lines, &offset, 1, settings) == 0 &&
      (chip = gpiod_chip_open(path))) {
    gpiod_request_config_set_consumer(config, consumer);
    line->offset = offset;
    line->request = gpiod_chip_request_lines(chip, config, lines);
  }
  int saved = errno;
  if (chip) gpiod_chip_close(chip);
  gpiod_request_config_free(config);
  gpiod_line_config_free(lines);
  gpiod_line_settings_free(settings);
  errno = saved;
  return line && line->request ? line : fail(line);
}

pd_line *pd_gpio_input(const char *path, unsigned offset, int pull) {
  struct gpiod_line_settings *settings = gpiod_line_settings_new();
  if (!settings) return NULL;
  gpiod_line_settings_set_direction(settings, GPIOD_LINE_DIRECTION_INPUT);
  gpiod_line_settings_set_edge_detection(settings, GPIOD_LINE_EDGE_BOTH);
  gpiod_line_settings_set_bias(settings, pull > 0   ? GPIOD_LINE_BIAS_PULL_UP
                                         : pull < 0 ? GPIOD_LINE_BIAS_PULL_DOWN
                                                    : GPIOD_LINE_BIAS_DISABLED);
  return request(path, offset, settings);
}

static enum gpiod_line_value level(bool value) {
  return value ? GPIOD_LINE_VALUE_ACTIVE : GPIOD_LINE_VALUE_INACTIVE;
}

pd_line *pd_gpio_output(const char *path, unsigned offset, bool initial) {
  struct gpiod_line_settings *settings = gpiod_line_settings_new();
  if (!settings) return NULL;
  gpiod_line_settings_set_direction(settings, GPIOD_LINE_DIRECTION_OUTPUT);
  gpiod_line_settings_set_output_value(settings, level(initial));
  return request(path, offset, settings);
}

int pd_gpio_fd(pd_line *line) { return gpiod_line_request_get_fd(line->request); }

int pd_gpio_take_edge(pd_line *line) {
  return gpiod_line_request_read_edge_events(line->request, line->events, 1);
}

int pd_gpio_get(pd_line *line) { return gpiod_line_request_get_value(line->request, line->offset); }

int pd_gpio_set(pd_line *line, bool value) {
  return gpiod_line_request_set_value(line->request, line->offset, level(value));
}

void pd_gpio_release(pd_line *line) {
  if (!line) return;
  if (line->request) gpiod_line_request_release(line->request);
  gpiod_edge_event_buffer_free(line->events);
  free(line);
}

#endif
