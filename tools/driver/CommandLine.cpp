#include "Flags.h"
#include "support/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace chip::driver {
namespace {

constexpr unsigned maxOptionsFiles = 1000;

/// Instrumentation, and the host's optimisation and arithmetic.
bool isForHostOnly(StringRef flag) {
  for (StringRef prefix : {"-O",
                           "-g",
                           "-fsanitize",
                           "-fno-sanitize",
                           "-fprofile",
                           "-ftest-coverage",
                           "-fcoverage",
                           "--coverage",
                           "-pg",
                           "-flto",
                           "-fstack-",
                           "-fcf-protection",
                           "-finstrument",
                           "-ftrapv",
                           "-fopenmp",
                           "-ffast-math",
                           "-funsafe-math",
                           "-ffinite-math",
                           "-frounding-math",
                           "-ftrapping-math",
                           "-ffp-",
                           "-mfpmath",
                           "-mcmodel",
                           "-Wa,",
                           "-fplugin"})
    if (flag.starts_with(prefix))
      return true;
  return false;
}

bool takeFlag(Parser &parser, StringRef word, ArrayRef<Flag> table, bool joined) {
  for (const Flag &flag : table)
    for (StringRef name : split(flag.names, ' ')) {
      StringRef rest = word;
      if (!rest.consume_front(name))
        continue;
      bool whole = rest.empty() || (flag.arity != Flag::Switch && rest.consume_front("="));
      if (joined ? flag.arity != Flag::Joined || name.starts_with("--") : !whole)
        continue;
      parser.name = name;
      parser.value = rest;
      if (flag.arity != Flag::Switch && word == name) {
        if (parser.pending.empty())
          parser.refuse("needs a value");
        parser.value = parser.pending.front();
        parser.pending.pop_front();
      }
      if (flag.apply)
        flag.apply(parser);
      return true;
    }
  return false;
}

Input classify(const Parser &parser, const std::string &path) {
  StringRef suffix = sys::path::extension(path);
  bool hip = parser.request.dialect == Dialect::Hip;
  if (is_contained({".o", ".obj", ".a", ".so"}, suffix) || StringRef(path).contains(".so."))
    return {Input::LinkerFile, path};
  if (is_contained({"cu", "cuda", "hip"}, parser.language))
    return {Input::KernelSource, path};
  if (!parser.language.empty() && parser.language != "none")
    return {Input::HostSource, path, parser.language};
  if (suffix.equals_insensitive(".cu") || suffix.equals_insensitive(".hip"))
    return {Input::KernelSource, path};
  if (is_contained({".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP"}, suffix))
    return {hip ? Input::KernelSource : Input::HostSource, path};
  if (suffix == ".c")
    return {Input::HostSource, path, "c"};
  return {is_contained({".s", ".S", ".i", ".ii"}, suffix) ? Input::HostSource : Input::LinkerFile, path};
}

Words fromEnvironment(const char *name) {
  const char *text = std::getenv(name);
  return splitWords(text ? text : "");
}

} // namespace

Words splitWords(StringRef text) {
  BumpPtrAllocator memory;
  StringSaver saver(memory);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

void Parser::forward(const std::string &flag) {
  if (StringRef(flag).starts_with("-Wl,"))
    return addLinkerFlag(flag);
  request.openMp |= flag == "-fopenmp" || StringRef(flag).starts_with("-fopenmp=");
  (isForHostOnly(flag) ? request.hostFlags : request.flags).push_back(flag);
}

void Parser::insertFile(const std::string &path) {
  if (++optionsFiles > maxOptionsFiles)
    throw std::runtime_error("over " + std::to_string(maxOptionsFiles) + " options files; does '" + path +
                             "' name itself?");
  std::string bytes = readFile(path);
  StringRef text = bytes;
  text.consume_front("\xEF\xBB\xBF");
  Words words = splitWords(text);
  pending.insert(pending.begin(), words.begin(), words.end());
}

bool Parser::truth() const {
  if (!is_contained({"true", "1", "false", "0"}, value))
    refuse("takes true or false, not '" + value + "'");
  return value == "true" || value == "1";
}

void Parser::refuse(const std::string &reason) const { throw std::runtime_error("'" + name + "' " + reason); }

Request parseCommandLine(Dialect dialect, const Words &arguments) {
  bool hip = dialect == Dialect::Hip;
  Words words = hip ? Words() : fromEnvironment("NVCC_PREPEND_FLAGS");
  words += arguments;
  words += fromEnvironment(hip ? "HIPCC_COMPILE_FLAGS_APPEND" : "NVCC_APPEND_FLAGS");
  if (hip)
    words += fromEnvironment("HIPCC_LINK_FLAGS_APPEND");

  Parser parser{{.dialect = dialect}, {words.begin(), words.end()}};
  ArrayRef<Flag> own = hip ? hipccFlags() : nvccFlags();
  while (!parser.pending.empty()) {
    std::string word = std::move(parser.pending.front());
    parser.pending.pop_front();
    if (word.starts_with('@'))
      parser.insertFile(word.substr(1));
    else if (word == "-" || (!word.empty() && word[0] != '-'))
      parser.request.inputs.push_back(classify(parser, word));
    else if (!word.empty() && !takeFlag(parser, word, own, false) && !takeFlag(parser, word, commonFlags(), false) &&
             !takeFlag(parser, word, own, true) && !takeFlag(parser, word, commonFlags(), true))
      parser.forward(word);
  }
  // nvcc's -x holds for the files before it too.
  for (Input &input : parser.request.inputs)
    if (!hip && parser.language == "cu" && input.kind != Input::LinkerFlag)
      input = classify(parser, input.text);
  return parser.request;
}

} // namespace chip::driver
