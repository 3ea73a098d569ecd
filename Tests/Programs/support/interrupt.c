// Preloaded into petdoord and petdoorctl, this counts the calls by which the two change a file or talk to each other,
// and at a chosen one signals either program, or begins to act like a full disk.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Shared with the test through the file that INTERRUPTION names. Nothing is counted while `at` is 0.
static struct {
  int64_t count, at, fills_disk, daemon_signal, tool_signal, daemon, tool;
} *plan;

__attribute__((constructor)) static void begin(void) {
  int file = open(getenv("INTERRUPTION"), O_RDWR | O_CLOEXEC);
  plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (strcmp(program_invocation_short_name, "petdoord") == 0) plan->daemon = getpid();
  if (strcmp(program_invocation_short_name, "petdoorctl") == 0) plan->tool = getpid();
}

static void send(int64_t process, int64_t number) {
  if (number != 0) kill(process, number);
}

// Returns whether a write to this descriptor is to fail.
static int step(int descriptor) {
  if (plan == NULL || plan->at == 0) return 0;
  int64_t count = __atomic_add_fetch(&plan->count, 1, __ATOMIC_SEQ_CST);
  if (count == plan->at) {
    // This process goes last, or the other would never get its signal.
    int is_daemon = getpid() == plan->daemon;
    send(is_daemon ? plan->tool : plan->daemon, is_daemon ? plan->tool_signal : plan->daemon_signal);
    send(getpid(), is_daemon ? plan->daemon_signal : plan->tool_signal);
  }
  struct stat facts;
  int is_full = plan->fills_disk && count >= plan->at && fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
  if (is_full) errno = ENOSPC;
  return is_full;
}

#define COUNT(type, name, descriptor, parameters, arguments) \
  type name parameters { return step(descriptor) ? -1 : ((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments; }

COUNT(ssize_t, write, file, (int file, const void *bytes, size_t size), (file, bytes, size))
COUNT(ssize_t, pwrite64, file, (int file, const void *bytes, size_t size, off64_t at), (file, bytes, size, at))
COUNT(int, fsync, file, (int file), (file))
COUNT(int, fdatasync, file, (int file), (file))
COUNT(int, rename, -1, (const char *from, const char *to), (from, to))
COUNT(int, unlink, -1, (const char *path), (path))
