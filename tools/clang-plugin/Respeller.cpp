#include "Respeller.h"

#include "Declarations.h"

#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace chip {
namespace {

/// __attribute__ ( ( name ) )
constexpr size_t qualifierTokens = 6;

bool isUnroll(const Token &token) {
  if (token.isNot(tok::annot_pragma_loop_hint))
    return false;
  return static_cast<PragmaLoopHintInfo *>(token.getAnnotationValue())
      ->PragmaName.getIdentifierInfo()
      ->getName()
      .ends_with("unroll");
}

/// Doubles each % that starts neither an operand, with or without a modifier, nor another escape.
std::string withEscapedRegisters(StringRef text) {
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    escaped += text[at];
    StringRef rest = text.substr(at + 1);
    if (text[at] != '%' || rest.empty())
      continue;
    if (rest[0] == '%')
      escaped += text[++at];
    else if (isAsciiIdentifierStart(rest[0]) && (rest.size() == 1 || (!isDigit(rest[1]) && rest[1] != '[')))
      escaped += '%';
  }
  return escaped;
}

} // namespace

Token &Respeller::at(size_t index) {
  while (tokens.size() <= index && tokens.back().isNot(tok::eof)) {
    Token next;
    preprocessor.Lex(next);
    tokens.push_back(next);
  }
  return tokens[std::min(index, tokens.size() - 1)];
}

void Respeller::erase(size_t index, size_t count) {
  at(index + count);
  tokens.erase(&tokens[index], &tokens[index + count]);
}

void Respeller::insert(size_t index, StringRef text) {
  Token whole;
  whole.startToken();
  SourceLocation place = at(index).getLocation();
  preprocessor.CreateString(text, whole);
  SourceManager &sources = preprocessor.getSourceManager();
  const char *start = sources.getCharacterData(whole.getLocation());
  Lexer lexer(whole.getLocation(), preprocessor.getLangOpts(), start, start, start + text.size());
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.is(tok::raw_identifier))
      preprocessor.LookUpIdentifierInfo(token);
    token.setLocation(sources.createExpansionLoc(token.getLocation(), place, place, token.getLength()));
    tokens.insert(&tokens[index++], token);
  }
}

void Respeller::replace(size_t index, StringRef text) {
  erase(index, 1);
  insert(index, text);
}

StringRef Respeller::qualifierAt(size_t index) {
  bool found = at(index).is(tok::kw___attribute) && at(index + 3).is(tok::identifier) &&
               at(index + 4).is(tok::r_paren) && at(index + 5).is(tok::r_paren);
  return found ? at(index + 3).getIdentifierInfo()->getName() : "";
}

size_t Respeller::threeBrackets(size_t index, char bracket) {
  size_t found = 0, count = 0;
  while (found < 3) {
    StringRef spelling = tok::getPunctuatorSpelling(at(index + count++).getKind());
    if (spelling.empty() || spelling.count(bracket) != spelling.size())
      return 0;
    found += spelling.size();
  }
  return found == 3 ? count : 0;
}

/// Formatters that know no CUDA write a launch as kernel << <grid, block>> >(...).
void Respeller::openLaunch() {
  if (size_t count = previous == tok::kw_operator ? 0 : threeBrackets(0, '<')) {
    erase(1, count - 1);
    tokens[0].setKind(tok::lesslessless);
    launchDepth = 0;
  }
}

void Respeller::continueLaunch() {
  if (*launchDepth == 0 && at(0).is(tok::l_brace) && (previous == tok::lesslessless || previous == tok::comma)) {
    insert(0, "dim3");
    return;
  }
  *launchDepth += at(0).isOneOf(tok::l_paren, tok::l_brace) - at(0).isOneOf(tok::r_paren, tok::r_brace);
  if (size_t count = *launchDepth == 0 ? threeBrackets(0, '>') : 0; count && at(count).is(tok::l_paren)) {
    erase(1, count - 1);
    tokens[0].setKind(tok::greatergreatergreater);
    launchDepth.reset();
  } else if (*launchDepth <= 0 && at(0).is(tok::semi)) {
    launchDepth.reset();
  }
}

bool Respeller::mayStartChildLaunch(const Token &token) const {
  return preprocessor.getLangOpts().GPURelocatableDeviceCode && token.isOneOf(tok::identifier, tok::coloncolon) &&
         llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::colon, tok::kw_else, tok::kw_do},
                            previous) &&
         inDeviceFunction();
}

/// Device code may not name a kernel. In a __host__ __device__ lambda that is a deferred error, which can be withdrawn.
void Respeller::wrapChildLaunch() {
  size_t end = 0;
  for (int angles = 0; !threeBrackets(end, '<'); ++end) {
    const Token &token = at(end);
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof) ||
        (angles <= 0 && !token.isOneOf(tok::identifier, tok::coloncolon, tok::less)))
      return;
    angles += token.is(tok::less) - token.is(tok::greater) - 2 * token.is(tok::greatergreater);
  }
  for (int depth = 0; depth > 0 || at(end).isNot(tok::semi); ++end) {
    depth += at(end).isOneOf(tok::l_paren, tok::l_brace) - at(end).isOneOf(tok::r_paren, tok::r_brace);
    if (depth < 0 || at(end).is(tok::eof))
      return;
  }
  insert(end, "; }()");
  insert(0, ("[&]() __attribute__((host, device, annotate(\"" + childLaunchAnnotation + "\"))) { return").str());
}

bool Respeller::continuesTemplateName(const Token &token) const {
  return token.is(tok::coloncolon) && (previous == tok::greater || previous == tok::greatergreater) &&
         inDeviceFunction();
}

/// nvcc needs no "template" in A<T>::f<N>(x). Nobody means two comparisons by it.
void Respeller::markMemberTemplate() {
  if (at(1).is(tok::identifier) && at(2).is(tok::less) && at(4).is(tok::greater) && at(5).is(tok::l_paren))
    insert(1, "template");
}

/// In a statement with operands, nvcc takes %laneid for %%laneid.
void Respeller::escapeRegisters() {
  size_t first = at(1).is(tok::kw_volatile) ? 3 : 2, end = first;
  while (at(end).is(tok::string_literal))
    ++end;
  if (end == first || !at(end).isOneOf(tok::colon, tok::coloncolon))
    return;
  StringLiteralParser literal(ArrayRef(tokens).slice(first, end - first), preprocessor);
  std::string escaped = withEscapedRegisters(literal.GetString()), spelling;
  if (literal.hadError || escaped == literal.GetString())
    return;
  llvm::raw_string_ostream stream(spelling);
  (stream << '"').write_escaped(escaped) << '"';
  Token &string = tokens[first];
  string.clearFlag(Token::NeedsCleaning);
  preprocessor.CreateString(spelling, string, string.getLocation(), string.getLocation());
  erase(first + 1, end - first - 1);
}

/// Without separate compilation, only an array of unknown size can be extern __shared__. nvcc defines the others.
void Respeller::defineExternShared() {
  if (preprocessor.getLangOpts().GPURelocatableDeviceCode)
    return;
  size_t keyword = at(0).is(tok::kw_extern) ? 0 : qualifierTokens;
  if (at(keyword).isNot(tok::kw_extern) || qualifierAt(keyword ? 0 : 1) != "shared")
    return;
  for (size_t index = 1; !at(index).isOneOf(tok::semi, tok::eof); ++index)
    if (at(index).is(tok::l_square) && at(index + 1).is(tok::r_square))
      return;
  replace(keyword, "static");
}

void Respeller::respellQualifier() {
  StringRef name = qualifierAt(0);
  if (name != "shared" && name != "device" && name != "constant")
    return;
  // Clang takes a local __device__ __shared__ for an automatic __device__ variable.
  if (name == "device" && qualifierAt(qualifierTokens) == "shared")
    erase(0, qualifierTokens);
  else if (name == "shared" && qualifierAt(qualifierTokens) == "device")
    erase(qualifierTokens, qualifierTokens);
  defineExternShared();
  // Unlike C++'s spelling, C's may stand among the specifiers.
  if (at(qualifierTokens).is(tok::kw_alignas))
    replace(qualifierTokens, "_Alignas");
}

/// nvcc ignores a "#pragma unroll" that has a negative count, or that another one or no loop follows.
bool Respeller::dropIdleUnroll() {
  if (!isUnroll(at(0)))
    return false;
  ArrayRef<Token> count = static_cast<PragmaLoopHintInfo *>(at(0).getAnnotationValue())->Toks;
  bool negative = count.size() == 3 && count[0].is(tok::minus);
  if (!negative && !isUnroll(at(1)) &&
      at(1).isOneOf(tok::kw_for, tok::kw_while, tok::kw_do, tok::annot_pragma_loop_hint, tok::l_square))
    return false;
  erase(0, 1);
  return true;
}

void Respeller::applyRules() {
  while (dropIdleUnroll()) {
  }
  if (launchDepth)
    continueLaunch();
  else if (at(0).isOneOf(tok::less, tok::lessless, tok::lesslessless))
    openLaunch();
  else if (at(0).is(tok::kw_asm))
    escapeRegisters();
  else if (at(0).is(tok::kw_extern))
    defineExternShared();
  else if (at(0).is(tok::kw___attribute))
    respellQualifier();
  else if (continuesTemplateName(at(0)))
    markMemberTemplate();
  else if (mayStartChildLaunch(at(0)))
    wrapChildLaunch();
}

void Respeller::respell(Token &token) {
  // Reading ahead calls this too. The tokens that it reads come by again.
  if (!tokens.empty())
    return;
  bool mayMatch = launchDepth || mayStartChildLaunch(token) || continuesTemplateName(token) ||
                  token.isOneOf(tok::less, tok::lessless, tok::lesslessless, tok::kw_asm, tok::kw_extern,
                                tok::kw___attribute, tok::annot_pragma_loop_hint);
  // While the parser is guessing, it has a copy of the token already.
  if (mayMatch && !preprocessor.isBacktrackEnabled() &&
      !preprocessor.getSourceManager().isInSystemHeader(token.getLocation())) {
    tokens.push_back(token);
    applyRules();
    token = tokens[0];
    if (size_t count = tokens.size() - 1) {
      auto rest = std::make_unique<Token[]>(count);
      std::copy_n(&tokens[1], count, rest.get());
      preprocessor.EnterTokenStream(std::move(rest), count, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    }
    tokens.clear();
  }
  previous = token.getKind();
}

} // namespace chip
