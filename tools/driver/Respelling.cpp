#include "Respelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace chip::driver {
namespace {

/// Makes the three brackets at `at` adjacent, and moves the spaces between them behind. Returns whether there are
/// three.
bool join(std::string &text, size_t at) {
  size_t end = at;
  for (int count = 0; count < 3; ++count, ++end) {
    end = text.find_first_not_of(" \t", end);
    if (end == std::string::npos || text[end] != text[at])
      return false;
  }
  std::stable_partition(&text[at], &text[end], [](char letter) { return !isSpace(letter); });
  return true;
}

/// Formatters that know no CUDA write a launch as kernel << <grid, block>> >(...).
void joinLaunchBrackets(std::string &text) {
  bool launching = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char letter = text[at];
    StringRef rest = StringRef(text).substr(at);
    if (rest.starts_with("//") || rest.starts_with("/*")) {
      at = std::min(text.find(rest[1] == '/' ? "\n" : "*/", at + 2), text.size());
    } else if (letter == '"' || letter == '\'') {
      for (++at; at < text.size() && text[at] != letter && text[at] != '\n'; ++at)
        at += text[at] == '\\';
    } else if (letter == '<' && !StringRef(text).take_front(at).rtrim(" \t<").ends_with("operator") && join(text, at)) {
      launching = true, depth = 0, at += 2;
    } else if (launching) {
      depth += (letter == '(') - (letter == ')');
      launching = letter != ';' && (letter != '>' || depth != 0 || !join(text, at));
    }
  }
}

Words quotedIncludes(StringRef text) {
  Words names;
  for (StringRef line : split(text, '\n'))
    if (auto [directive, rest] = line.split('"');
        directive.ltrim().starts_with("#") && directive.trim("# \t") == "include")
      names.push_back(rest.split('"').first.str());
  return names;
}

} // namespace

Respelling::Respelling(const Request &request, const std::string &source) {
  std::vector<fs::path> folders{""};
  for (size_t at = 1; at < request.flags.size(); ++at)
    if (request.flags[at - 1] == "-I")
      folders.emplace_back(request.flags[at]);

  std::vector<fs::path> files{source}, seen;
  std::error_code ignored;
  for (size_t next = 0; next < files.size() && request.dialect == Dialect::Cuda; ++next) {
    fs::path file = files[next], identity = fs::canonical(file, ignored);
    if (is_contained(seen, identity) || !fs::is_regular_file(file, ignored))
      continue;
    seen.push_back(identity);
    std::string text = readFile(file), corrected = text;
    joinLaunchBrackets(corrected);
    if (corrected != text) {
      writeFile(copies.emplace_back("cu").path, [&](raw_ostream &stream) { stream << corrected; });
      flags += {"-Xclang", "-remap-file", "-Xclang", file.string() + ";" + copies.back().path};
    }
    folders[0] = file.parent_path();
    for (const std::string &name : quotedIncludes(text))
      if (auto found = find_if(folders, [&](const fs::path &folder) { return fs::exists(folder / name, ignored); });
          found != folders.end())
        files.push_back(*found / name);
  }
}

} // namespace chip::driver
