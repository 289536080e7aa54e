#include "Flags.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

using namespace llvm;

namespace chip::driver {
namespace {

/// nvcc takes lists where GCC takes one name.
Words listed(const Parser &p) {
  if (std::error_code ignored; std::filesystem::exists(p.value, ignored))
    return {p.value};
  auto parts = split(p.value, ',');
  return {parts.begin(), parts.end()};
}

void forwardEach(Parser &p, const char *flag) {
  for (const std::string &item : listed(p))
    p.request.flags += {flag, item};
}

/// Commas separate flags, except inside one flag's value.
Words hostCompilerFlags(const Parser &p) {
  Words found;
  for (const std::string &word : splitWords(p.value)) {
    bool open = false;
    for (StringRef part : split(word, ',')) {
      if (open && (!part.starts_with("-") || StringRef(found.back()).substr(3).starts_with(",") ||
                   is_contained({"-Wl", "-Wa", "-Wp"}, found.back())))
        found.back() += "," + part.str();
      else if (!part.empty())
        found.emplace_back(part), open = true;
    }
  }
  return found;
}

void addHostCompilerFlags(Parser &p) {
  Words words = hostCompilerFlags(p);
  p.pending.insert(p.pending.begin(), words.begin(), words.end());
}

void addLinkerFlags(Parser &p) {
  for (const std::string &word : p.value.starts_with('-') ? splitWords(p.value) : Words{p.value})
    p.addLinkerFlag("-Wl," + word);
}

void setHostCompiler(Parser &p) {
  std::error_code ignored;
  p.request.hostCompiler = std::filesystem::is_directory(p.value, ignored) ? p.value + "/g++" : p.value;
}

/// The last word of nvcc's kinds of warning is optional here, as in GCC.
void makeWarningsErrors(Parser &p) {
  auto isKind = [](StringRef word) {
    return is_contained({"all-warnings", "cross-execution-space-call", "reorder", "default-stream-launch",
                         "missing-launch-bounds", "ext-lambda-captures-this", "deprecated-declarations"},
                        word.split(',').first);
  };
  if (p.value.empty() && !p.pending.empty() && isKind(p.pending.front())) {
    p.value = p.pending.front();
    p.pending.pop_front();
  }
  if (p.value.empty())
    p.forward("-Werror");
  for (StringRef kind : split(p.value, ','))
    if (kind == "all-warnings")
      p.request.kernelFlags.emplace_back("-Werror");
    else if (!kind.empty() && (!isKind(kind) || kind == "reorder" || kind == "deprecated-declarations"))
      p.forward("-Werror=" + kind.str());
}

void setDefaultStream(Parser &p) {
  if (p.value == "per-thread") {
    p.request.flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    p.request.kernelFlags.emplace_back("-fgpu-default-stream=per-thread");
  } else if (p.value != "legacy" && p.value != "null") {
    p.refuse("takes legacy or per-thread, not '" + p.value + "'");
  }
}

void useFastMath(Parser &p) {
  DeviceOptions &device = p.request.device;
  device.fastFunctions = device.approximateDivision = device.approximateSquareRoot = true;
  device.flushing = std::max(device.flushing, DeviceOptions::WhereFree);
}

void setContraction(Parser &p) {
  p.request.deviceFlags.emplace_back(p.truth() ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off");
}

/// Of ptxas's flags, only this one changes results.
void readAssemblerFlags(Parser &p) {
  if (StringRef(p.value).contains("fmad=false") || StringRef(p.value).contains("fmad false"))
    p.request.deviceFlags.emplace_back("-ffp-contract=off");
}

void addRespelled(Parser &p, const char *flag) {
  for (const std::string &item : listed(p))
    p.pending.push_front(flag + item);
}

void makeCodeObject(Parser &p) {
  p.request.sides = Sides::Device;
  p.request.suffix = StringRef(p.name).ltrim('-');
  p.request.wrapping = p.request.suffix == "ptx" ? Wrapping::Text : Wrapping::None;
}

void makeHostSource(Parser &p) {
  p.stopAt(Action::Assembly);
  p.request.suffix = "cu.cpp.ii";
  p.request.wrapping = Wrapping::HostSource;
  // GNU's assembler will read it, beside the debugging directives of its own compiler.
  p.pending.insert(p.pending.end(), {"-Xarch_host=-fno-addrsig", "-Xarch_host=-g0"});
}

void listTargets(Parser &p) {
  p.stopAt(Action::ListTargets);
  p.request.targetPrefix = StringRef(p.name).contains("arch") ? "compute_" : "sm_";
}

/// For nvcc's flags that are GCC's with a second dash.
void forwardAsGccs(Parser &p) {
  p.forward("-" + StringRef(p.name).ltrim('-').str() + (p.value.empty() ? "" : "=" + p.value));
}

using enum Flag::Arity;
const Flag flags[] = {
    {"-fatbin --fatbin -cubin --cubin -ptx --ptx", Switch, makeCodeObject},
    {"-cuda --cuda", Switch, makeHostSource},
    {"-fdevice-syntax-only --fdevice-syntax-only", Switch, [](Parser &p) { p.stopAt(Action::Check); }},
    {"-code-ls --list-gpu-code -arch-ls --list-gpu-arch", Switch, listTargets},
    {"-dc --device-c", Switch,
     [](Parser &p) {
       p.stopAt(Action::Object);
       p.request.device.relocatable = true;
     }},
    {"-dw --device-w", Switch, [](Parser &p) { p.stopAt(Action::Object); }},
    {"-dlink --device-link", Switch, [](Parser &p) { p.stopAt(Action::DeviceLink); }},
    {"-lib --lib", Switch, [](Parser &p) { p.stopAt(Action::Archive); }},
    {"-rdc --relocatable-device-code", Value, [](Parser &p) { p.request.device.relocatable = p.truth(); }},
    {"-run --run", Switch, [](Parser &p) { p.request.run = true; }},
    {"-run-args --run-args", Value, [](Parser &p) { p.request.runArguments += listed(p); }},
    {"-odir --output-directory", Value, [](Parser &p) { p.request.outputFolder = p.value; }},
    {"-keep-dir --keep-dir", Value, [](Parser &p) { p.request.keepFolder = p.value; }},
    {"-optf --options-file", Value, [](Parser &p) { addRespelled(p, "@"); }},
    {"-ccbin --compiler-bindir", Value, setHostCompiler},
    {"-Xcompiler --compiler-options", Value, addHostCompilerFlags},
    {"-Xlinker --linker-options", Value, addLinkerFlags},
    {"-Xptxas --ptxas-options", Value, readAssemblerFlags},
    {"-cudart --cudart", Value, [](Parser &p) { p.request.linkRuntime = p.value != "none"; }},
    {"-default-stream --default-stream", Value, setDefaultStream},

    {"--generate-dependencies", Switch, [](Parser &p) { p.pending.emplace_front("-M"); }},
    {"--generate-nonsystem-dependencies", Switch, [](Parser &p) { p.pending.emplace_front("-MM"); }},
    {"--generate-dependencies-with-compile", Switch, [](Parser &p) { p.pending.emplace_front("-MD"); }},
    {"--generate-nonsystem-dependencies-with-compile", Switch, [](Parser &p) { p.pending.emplace_front("-MMD"); }},
    {"--generate-dependency-targets", Switch, [](Parser &p) { p.pending.emplace_front("-MP"); }},
    {"--dependency-target-name", Value, [](Parser &p) { p.pending.push_front("-MT" + p.value); }},
    {"--define-macro", Value, [](Parser &p) { p.pending.push_front("-D" + p.value); }},
    {"--undefine-macro", Value, [](Parser &p) { addRespelled(p, "-U"); }},
    {"--optimize", Value, [](Parser &p) { p.forward("-O" + p.value); }},
    {"--debug", Switch, [](Parser &p) { p.pending.emplace_front("-g"); }},
    {"--relocatable-link", Switch, [](Parser &p) { p.pending.emplace_front("-r"); }},
    {"-noeh --no-exceptions", Switch, [](Parser &p) { p.forward("-fno-exceptions"); }},
    {"--Wreorder --Wno-deprecated-declarations", Switch, forwardAsGccs},
    {"-ftemplate-depth --ftemplate-depth -ftemplate-backtrace-limit --ftemplate-backtrace-limit -frandom-seed "
     "--frandom-seed",
     Value, forwardAsGccs},
    {"--profile", Switch, [](Parser &p) { p.forward("-pg"); }},
    {"-I --include-path", Joined, [](Parser &p) { forwardEach(p, "-I"); }},
    {"-isystem --system-include", Joined, [](Parser &p) { forwardEach(p, "-isystem"); }},
    {"-include --pre-include", Value, [](Parser &p) { forwardEach(p, "-include"); }},
    {"-L --library-path", Joined, [](Parser &p) { p.request.libraryFolders += listed(p); }},
    {"--library", Value, [](Parser &p) { addRespelled(p, "-l"); }},
    {"-Werror --Werror", Switch, makeWarningsErrors},
    {"-Werror --Werror", Value, makeWarningsErrors},

    {"-use_fast_math --use_fast_math -use-fast-math --use-fast-math", Switch, useFastMath},
    {"-ftz --ftz", Value,
     [](Parser &p) { p.request.device.flushing = p.truth() ? DeviceOptions::Always : DeviceOptions::Never; }},
    {"-prec-div --prec-div", Value, [](Parser &p) { p.request.device.approximateDivision = !p.truth(); }},
    {"-prec-sqrt --prec-sqrt", Value, [](Parser &p) { p.request.device.approximateSquareRoot = !p.truth(); }},
    {"-fmad --fmad", Value, setContraction},
    {"-lineinfo --generate-line-info -G --device-debug", Switch,
     [](Parser &p) { p.request.device.sourceLines = true; }},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", Switch,
     [](Parser &p) { p.request.kernelFlags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__"); }},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", Switch,
     [](Parser &p) { p.request.kernelFlags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__"); }},
    {"-default-device --device-as-default-execution-space", Switch,
     [](Parser &p) { p.request.device.defaultToDevice = true; }},
    {"-m32", Switch, [](Parser &p) { p.refuse("is not supported: programs have 64-bit pointers"); }},
    {"-m --machine", Value,
     [](Parser &p) {
       if (p.value != "64")
         p.refuse("takes 64, not '" + p.value + "'");
     }},
    {"-sanitize --sanitize", Value,
     [](Parser &p) { p.refuse("is not supported: run the program with CHIP_SANITIZE=memory instead"); }},
    {"-optix-ir --optix-ir -ltoir --ltoir", Switch,
     [](Parser &p) { p.refuse("asks for a form that only NVIDIA's tools read"); }},

    // One binary serves every device.
    {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code -maxrregcount --maxrregcount", Value},
    {"-builtin-move-forward --builtin-move-forward -builtin-initializer-list --builtin-initializer-list", Value},
    {"-device-int128 --device-int128 -minimal --minimal -no-source-include --no-source-include -pch --pch", Switch},
    {"-Xnvlink --nvlink-options -Xfatbin --fatbin-options -Xcudafe -Xcicc -Xarchive --archive-options", Value},
    {"-diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error", Value},
    {"-t --threads -split-compile --split-compile -dopt --dopt -Ofc --Ofast-compile", Value},
    {"-split-compile-extended --split-compile-extended -opt-info --optimization-info -jtd --jump-table-density "
     "-brief-diag --brief-diagnostics -device-stack-protector --device-stack-protector -arbin --archiver-binary",
     Value},
    {"-nohdinitlist --no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward -noprof "
     "--dont-use-profile -keep-device-functions --keep-device-functions -gen-opt-lto --gen-opt-lto -jobserver "
     "--jobserver -no-err-no --no-display-error-number -use-local-env --use-local-env",
     Switch},
    {"-Wmissing-launch-bounds --Wmissing-launch-bounds --Wdefault-stream-launch --Wext-lambda-captures-this", Switch},
    {"-cudadevrt --cudadevrt -target-dir --target-directory -ldir --libdevice-directory -compress-mode --compress-mode "
     "-static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility "
     "--device-entity-has-hidden-visibility",
     Value},
    {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler -forward-unknown-to-host-linker "
     "--forward-unknown-to-host-linker -forward-unknown-opts --forward-unknown-opts",
     Switch},
    {"-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -allow-unsupported-compiler "
     "--allow-unsupported-compiler -err-no --display-error-number -Wext-lambda-captures-this -Wdefault-stream-launch",
     Switch},
    {"-link --link -dlto --dlink-time-opt -lto --lto -m64 --m64 -restrict --restrict -res-usage --resource-usage "
     "-src-in-ptx --source-in-ptx -no-compress --no-compress -extra-device-vectorization --extra-device-vectorization "
     "-ewp --extensible-whole-program -nodlink --no-device-link -objtemp --objdir-as-tempdir",
     Switch},
};

} // namespace

ArrayRef<Flag> nvccFlags() { return flags; }

} // namespace chip::driver
