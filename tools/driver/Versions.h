// What the compilers say of themselves to people and to build systems.
#pragma once

#include "Request.h"

namespace chip::driver {

extern const int cudaMajor, cudaMinor;

/// As in sm_80. It is what every device reports, and holds whatever -arch says.
constexpr int computeCapability = 80;

void printVersion(const Request &request);
void printTargets(const Request &request);
void printHelp(const Request &request);

/// The lines that build systems look for in the output of -v, before the commands and after a link.
void describeInstallation(const Request &request);
void describeLink(const Request &request);

int hipconfig(const Words &arguments);

} // namespace chip::driver
