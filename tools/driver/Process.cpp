#include "Process.h"

#include "support/Files.h"

#include <csignal>

using namespace llvm;

namespace chip::driver {

Process::Process(const Words &command, const Streams &streams) : program(command[0]) {
  ErrorOr<std::string> path = sys::findProgramByName(program);
  std::string problem = path ? "" : path.getError().message();
  if (path)
    child = sys::ExecuteNoWait(*path, SmallVector<StringRef>(command.begin(), command.end()), std::nullopt,
                               {streams.input, streams.output, streams.errors}, 0, &problem);
  if (!child.Pid)
    throw std::runtime_error("cannot run " + program + ": " + problem);
}

Process::~Process() {
  if (child.Pid && kill(child.Pid, SIGTERM) == 0)
    sys::Wait(child, std::nullopt);
}

int Process::wait() {
  std::string problem;
  int status = sys::Wait(std::exchange(child, {}), std::nullopt, &problem).ReturnCode;
  if (status < 0)
    throw std::runtime_error(program + " failed: " + problem);
  return status;
}

std::string quoted(const Words &command) {
  std::string text;
  raw_string_ostream stream(text);
  for (const std::string &word : command)
    sys::printArg(stream << (text.empty() ? "" : " "), word, false);
  return text;
}

bool announce(const Request &request, const Words &command) {
  if (request.verbose)
    errs() << (request.dialect == Dialect::Cuda ? "#$ " : "+ ") << quoted(command) << "\n";
  return !request.dryRun;
}

void run(const Request &request, const Words &command) {
  if (int status = announce(request, command) ? Process(command, {}).wait() : 0)
    throw Reported{status};
}

std::string outputOf(const Words &command) {
  TemporaryFile output("txt");
  if (int status = Process(command, {.output = output.path}).wait())
    throw Reported{status};
  return StringRef(readFile(output.path)).trim().str();
}

} // namespace chip::driver
