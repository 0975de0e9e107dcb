#include "capture.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// The application's signals may interrupt any call, and it must not get one of ours.
static bool move_all(int socket, char *bytes, size_t size, bool sends) {
  while (size > 0) {
    ssize_t moved = TEMP_FAILURE_RETRY(sends ? send(socket, bytes, size, MSG_NOSIGNAL) : recv(socket, bytes, size, 0));
    if (moved <= 0) return false;
    bytes += moved;
    size -= (size_t)moved;
  }
  return true;
}

// Each has a connection of its own, so threads and child processes need no care.
struct report begin_report(const char *kind) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  const char *path = getenv("CLPLAY_CAPTURE_SOCKET");
  strncpy(address.sun_path, path ? path : "", sizeof address.sun_path - 1);
  struct report report = {socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  if (!path || TEMP_FAILURE_RETRY(connect(report.socket, (struct sockaddr *)&address, sizeof address))) {
    close(report.socket);
    report.socket = -1;
  }
  pid_t process = getpid();
  put_text(report, "kind", 0, kind);
  PUT(report, "process", 0, process);
  return report;
}

void put(struct report report, const char *name, size_t index, const void *bytes, size_t size) {
  char line[100];
  if (bytes && move_all(report.socket, line, (size_t)sprintf(line, "%s %zu %zu\n", name, index, size), true))
    move_all(report.socket, (char *)bytes, size, true);
}

void put_text(struct report report, const char *name, size_t index, const char *text) {
  if (text) put(report, name, index, text, strlen(text));
}

void put_info(struct report report, const char *name, size_t index, GetKernelInfo_type *ask, handle object, u32 what) {
  size_t size = 0;
  void *value = ask(object, what, 0, NULL, &size) || !size ? NULL : calloc(1, size);
  if (value && !ask(object, what, size, value, NULL)) put(report, name, index, value, size);
  free(value);
}

void put_device(struct report report, handle device) {
  handle platform = NULL;
  if (!device || CL(GetDeviceInfo, device, DEVICE_PLATFORM, sizeof platform, &platform, NULL)) return;
  PUT(report, "device", 0, device);
  PUT_INFO(report, "deviceName", 0, GetDeviceInfo, device, DEVICE_NAME);
  PUT_INFO(report, "driverVersion", 0, GetDeviceInfo, device, DRIVER_VERSION);
  PUT_INFO(report, "platformName", 0, GetPlatformInfo, platform, PLATFORM_NAME);
}

bool end_report(struct report report, void *answer, size_t size) {
  char end;
  shutdown(report.socket, SHUT_WR);
  bool is_answered = move_all(report.socket, answer, size, false);
  move_all(report.socket, &end, 1, false);
  close(report.socket);
  return is_answered;
}
