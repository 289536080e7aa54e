// Other programs, run without a shell.
#pragma once

#include "Request.h"

#include <llvm/Support/Program.h>

namespace chip::driver {

/// A step failed and has said why.
struct Reported {
  int status = 1;
};

class Process {
public:
  struct Streams {
    std::optional<llvm::StringRef> input, output, errors;
  };

  Process(const Words &command, const Streams &streams);
  Process(const Process &) = delete;
  /// Ends the program if nobody has waited for it.
  ~Process();

  /// Throws std::runtime_error if the program crashed.
  int wait();

private:
  std::string program;
  llvm::sys::ProcessInfo child;
};

/// As a shell would read it.
std::string quoted(const Words &command);

/// Shows the command where the request asks for that, and returns whether it is to be run.
bool announce(const Request &request, const Words &command);

/// Throws Reported if the command fails.
void run(const Request &request, const Words &command);

/// The command's standard output, trimmed.
std::string outputOf(const Words &command);

} // namespace chip::driver
