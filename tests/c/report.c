/* A small host for the C ABI: it passes its argument to the core as the request, carries out the orders and prints
 * the answer. It takes the jars from the working directory, leaves the environment as it is, and reads only as much of
 * JSON as the core's compact orders need. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "propcov.h"

extern char **environ;

struct command {
  char *words[256];
  int count;
};

/* What follows "name": in an order. */
static const char *field(const char *order, const char *name) {
  char key[32];
  snprintf(key, sizeof key, "\"%s\":", name);
  const char *found = strstr(order, key);
  if (!found) abort();
  return found + strlen(key);
}

static void add(struct command *command, const char *word, size_t length) {
  if (command->count == 255) abort();
  command->words[command->count++] = strndup(word, length);
}

/* Adds a field's string, or each string of its array. They must need no escapes. */
static void add_field(struct command *command, const char *order, const char *name) {
  const char *at = field(order, name);
  int array = *at == '[';
  for (at += array; *at == '"'; at += *at == ',') {
    size_t length = strcspn(at + 1, "\"");
    add(command, at + 1, length);
    at += length + 2;
    if (!array) break;
  }
}

/* Starts a shell script, with the named fields of an order as its arguments. */
static pid_t start(const char *script, const char *order, const char *const *names) {
  struct command command = {{"sh", "-c", (char *)script, "sh"}, 4};
  while (*names) add_field(&command, order, *names++);
  pid_t process;
  if (posix_spawnp(&process, "sh", NULL, NULL, command.words, environ)) abort();
  while (command.count > 4) free(command.words[--command.count]);
  return process;
}

static char *finish(pid_t process) {
  int status;
  int failed = waitpid(process, &status, 0) < 0 || status != 0;
  return propcov_copy(failed ? "{\"error\": \"a command failed\"}" : "{\"ok\": null}");
}

static char *number(int value) {
  char reply[32];
  snprintf(reply, sizeof reply, "{\"ok\": %d}", value);
  return propcov_copy(reply);
}

static int is(const char *order, const char *quoted) {
  return strncmp(field(order, "order"), quoted, strlen(quoted)) == 0;
}

static char *serve(void *context, const char *order) {
  ++*(atomic_int *)context;
  if (is(order, "\"unpack\"")) return finish(start("cp \"$@\"", order, (const char *[]){"jar", "to", NULL}));
  if (is(order, "\"writeProbeMaps\""))
    return finish(start("java -cp propcov-probes-*.jar WriteProbeMaps.java \"$@\"", order,
                        (const char *[]){"to", "classes", NULL}));
  if (is(order, "\"start\""))
    return number(start("cd \"$1\" && exec >> \"$2\" 2>&1 && shift 2 && exec \"$@\"", order,
                        (const char *[]){"directory", "output", "arguments", NULL}));
  if (is(order, "\"wait\"")) {
    int status;
    for (int millis = atoi(field(order, "millis")); millis >= 0; millis -= 10) {
      if (waitpid(atoi(field(order, "process")), &status, WNOHANG) > 0)
        return number(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
      nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
  } else if (is(order, "\"kill\"")) {
    kill(atoi(field(order, "process")), SIGKILL);
  } else if (is(order, "\"log\"")) {
    if (!strstr(order, "\"level\":\"debug\"")) puts(field(order, "message"));
  } else {
    return propcov_copy("{\"error\": \"this host does not know the order\"}");
  }
  return propcov_copy("{\"ok\": null}");
}

int main(int count, char **arguments) {
  /* A test JVM ends when its input does, so it inherits a pipe that stays open. */
  int input[2];
  if (count != 2 || pipe(input) || dup2(input[0], STDIN_FILENO) < 0 || fcntl(input[1], F_SETFD, FD_CLOEXEC)) return 2;

  atomic_int orders = 0;
  PropcovCallback callback = serve;
  char *answer = propcov_call(arguments[1], callback, &orders);
  puts(answer);
  propcov_free(answer);
  return orders > 0 ? 0 : 1;
}
