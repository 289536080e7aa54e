// GCC's and Clang's flags that the driver has to understand. The others are passed on.
#include "Flags.h"

namespace chip::driver {
namespace {

void forwardPair(Parser &p) { p.request.flags += {p.name, p.value}; }

void addLibrary(Parser &p) {
  // Clang's code calls LLVM's OpenMP library, which also serves GCC's.
  if (p.value == "gomp" || p.value == "omp")
    p.request.openMp = true;
  else
    p.addLinkerFlag("-l" + p.value);
}

void listDependencies(Parser &p) {
  p.stopAt(Action::ListDependencies);
  p.request.dependencyFlags.push_back(p.name);
}

void addDebugInformation(Parser &p) {
  p.request.hostFlags.push_back(p.name);
  p.request.device.sourceLines = true;
}

using enum Flag::Arity;
const Flag flags[] = {
    {"-o --output-file", Joined, [](Parser &p) { p.request.output = p.value; }},
    {"-x --x", Joined, [](Parser &p) { p.language = p.value; }},
    {"-c --compile", Switch, [](Parser &p) { p.stopAt(Action::Object); }},
    {"-S", Switch, [](Parser &p) { p.stopAt(Action::Assembly); }},
    {"-fsyntax-only", Switch, [](Parser &p) { p.stopAt(Action::Check); }},
    {"-E --preprocess", Switch, [](Parser &p) { p.stopAt(Action::Preprocess); }},
    {"--version -V", Switch, [](Parser &p) { p.stopAt(Action::Version); }},
    {"--help -h", Switch, [](Parser &p) { p.stopAt(Action::Help); }},
    {"--cuda-device-only --offload-device-only", Switch, [](Parser &p) { p.request.sides = Sides::Device; }},
    {"--cuda-host-only --offload-host-only", Switch, [](Parser &p) { p.request.sides = Sides::Host; }},
    {"-v --verbose", Switch, [](Parser &p) { p.request.verbose = true; }},
    {"-### --dryrun -dryrun", Switch, [](Parser &p) { p.request.verbose = p.request.dryRun = true; }},
    {"-save-temps --save-temps -keep --keep", Switch, [](Parser &p) { p.request.keepFiles = true; }},
    {"-w --disable-warnings", Switch,
     [](Parser &p) {
       p.request.quiet = true;
       p.forward("-w");
     }},
    {"-g -g1 -g2 -g3 -ggdb -ggdb3 -gline-tables-only", Switch, addDebugInformation},

    {"-M -MM", Switch, listDependencies},
    {"-MD -MMD -MP -MG", Switch, [](Parser &p) { p.request.dependencyFlags.push_back(p.name); }},
    {"-MT -MQ", Joined, [](Parser &p) { p.request.dependencyFlags += {p.name, p.value}; }},
    {"-MF --dependency-output", Joined, [](Parser &p) { p.request.dependencyFile = p.value; }},

    {"-D -U -I -isystem -iquote -idirafter", Joined, forwardPair},
    {"-include -imacros -isysroot --sysroot -Xclang -Xpreprocessor --param", Value, forwardPair},
    {"-mllvm -Xassembler", Value, [](Parser &p) { p.request.hostFlags += {p.name, p.value}; }},
    {"-Xarch_host", Value, [](Parser &p) { p.request.hostFlags.push_back(p.value); }},
    {"-Xarch_device", Value, [](Parser &p) { p.request.deviceFlags.push_back(p.value); }},
    {"-std --std", Value, [](Parser &p) { p.forward("-std=" + p.value); }},

    {"-l", Joined, addLibrary},
    {"-L", Joined, [](Parser &p) { p.request.libraryFolders.push_back(p.value); }},
    {"-Xlinker -z -u -T", Value,
     [](Parser &p) {
       p.addLinkerFlag(p.name);
       p.addLinkerFlag(p.value);
     }},
    {"-shared --shared -rdynamic -s -pie -no-pie -static-libgcc", Switch, [](Parser &p) { p.addLinkerFlag(p.name); }},
    {"-r", Switch,
     [](Parser &p) {
       p.addLinkerFlag(p.name);
       p.request.linkRuntime = false;
     }},
    {"-static", Switch, [](Parser &p) { p.refuse("is not supported: the runtime loads drivers as shared libraries"); }},
};

} // namespace

llvm::ArrayRef<Flag> commonFlags() { return flags; }

} // namespace chip::driver
