#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace chip {

class FileDescriptor {
public:
  FileDescriptor() = default;
  explicit FileDescriptor(int number) : number(number) {}
  FileDescriptor(FileDescriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  FileDescriptor &operator=(FileDescriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~FileDescriptor() {
    if (number >= 0)
      close(number);
  }

  /// For one that stays open: a program that has closed its standard output would otherwise print into it.
  static FileDescriptor apartFromStdio(int number) {
    FileDescriptor given(number);
    return number < 0 || number > STDERR_FILENO ? std::move(given)
                                                : FileDescriptor(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  }

  int get() const { return number; }
  explicit operator bool() const { return number >= 0; }

private:
  int number = -1;
};

} // namespace chip
