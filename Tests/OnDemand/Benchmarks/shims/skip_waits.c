// Preloaded into petdoord to live a day in seconds: when it has nothing to do but wait for its timer, its clocks
// jump to that moment. Work takes its real time, so no write or bus call seems to stall, as on a sped-up clock.
// The file $SKIP_WAITS holds the nanoseconds that may still be skipped.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static const int64_t second = 1000000000;
static _Atomic int64_t *allowance, skipped;
static atomic_int jobs;
static bool awaits_reply;
static int timer = -1;
static int64_t deadline;
static int (*real_clock)(clockid_t, struct timespec *);

static int64_t nanoseconds(struct timespec time) { return time.tv_sec * second + time.tv_nsec; }
static struct timespec timespec(int64_t time) { return (struct timespec){time / second, time % second}; }

__attribute__((constructor)) static void map_allowance(void) {
  allowance = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED, open(getenv("SKIP_WAITS"), O_RDWR), 0);
  if (allowance == MAP_FAILED) err(1, "SKIP_WAITS");
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!real_clock) real_clock = dlsym(RTLD_NEXT, "clock_gettime");
  if (real_clock(clock, time) < 0) return -1;
  *time = timespec(nanoseconds(*time) + skipped);
  return 0;
}

static int arm(void) {
  int64_t real = deadline > skipped ? deadline - skipped : deadline > 0;
  return syscall(SYS_timerfd_settime, timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = timespec(real)}, NULL);
}

// Without a watchdog, sd-event has one timer, which it sets to absolute times.
int timerfd_settime(int file, int flags, const struct itimerspec *value, struct itimerspec *old) {
  if (flags != TFD_TIMER_ABSTIME || old || (timer >= 0 && file != timer)) errx(1, "cannot skip this timer");
  timer = file, deadline = nanoseconds(value->it_value);
  return arm();
}

// The loop posts a job to a worker this way, and the worker its end.
int eventfd_write(int file, eventfd_t value) {
  bool is_post = gettid() == getpid();
  if (is_post) jobs++;
  int result = write(file, &value, sizeof value) < 0 ? -1 : 0;
  if (!is_post) jobs--;
  return result;
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
  const char *header = message->msg_iov[0].iov_base;
  if (header[0] == 'l' && header[1] == 1) awaits_reply = true;  // A D-Bus method call.
  return syscall(SYS_sendmsg, socket, message, flags);
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags) {
  awaits_reply = false;
  return syscall(SYS_recvmsg, socket, message, flags);
}

static void skip(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  int64_t wait = deadline - nanoseconds(now), allowed = *allowance;
  if (wait <= 0 || allowed <= 0) return;
  skipped += wait;
  *allowance -= wait;
  arm();
}

int epoll_wait(int epoll, struct epoll_event *events, int most, int timeout) {
  while (timeout != 0) {
    bool is_idle = jobs == 0 && !awaits_reply;
    int ready = epoll_pwait(epoll, events, most, 0, NULL);
    if (ready != 0) return ready;
    if (is_idle) skip();
    poll(&(struct pollfd){.fd = epoll, .events = POLLIN}, 1, 1);
  }
  return epoll_pwait(epoll, events, most, 0, NULL);
}

int epoll_pwait2(int epoll, struct epoll_event *events, int most, const struct timespec *timeout, const sigset_t *mask) {
  (void)mask;
  return epoll_wait(epoll, events, most, timeout && nanoseconds(*timeout) == 0 ? 0 : -1);
}
