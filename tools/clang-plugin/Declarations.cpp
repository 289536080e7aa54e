#include "Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace chip {
namespace {

constexpr const char *attributeName = "chip_nvcc_dialect";

/// The execution spaces that are written on a function.
enum Spaces : unsigned { Unqualified = 0, Host = 1, Device = 2, Both = Host | Device, Kernel = 4 };

template <class Qualifier> bool isWritten(const Decl &declaration) {
  const auto *qualifier = declaration.getAttr<Qualifier>();
  return qualifier && !qualifier->isImplicit();
}

unsigned spacesOf(const FunctionDecl &function) {
  return (isWritten<CUDAHostAttr>(function) ? Host : 0) | (isWritten<CUDADeviceAttr>(function) ? Device : 0) |
         (isWritten<CUDAGlobalAttr>(function) ? Kernel : 0);
}

bool areSame(unsigned spaces, unsigned others) { return (spaces ? spaces : Host) == (others ? others : Host); }

template <class Qualifier> void write(Decl &declaration) {
  declaration.dropAttr<Qualifier>();
  declaration.addAttr(Qualifier::Create(declaration.getASTContext(), declaration.getLocation()));
}

void setSpaces(FunctionDecl &function, unsigned spaces) {
  for (FunctionDecl *declaration : function.redecls()) {
    if (spaces & Host)
      write<CUDAHostAttr>(*declaration);
    if (spaces & Device)
      write<CUDADeviceAttr>(*declaration);
  }
}

DeclContextLookupResult namesakes(FunctionDecl &function) {
  return function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName());
}

bool isInSystemHeader(const Decl &declaration) {
  return declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

/// For Clang, declarations that differ in their spaces are overloads. For nvcc they are one function with all of those
/// spaces. A host function and a device function that could each be complete stay apart.
void mergeSpaces(Sema &sema, FunctionDecl &function) {
  FunctionDecl *earlier = nullptr;
  unsigned own = spacesOf(function);
  for (NamedDecl *namesake : namesakes(function)) {
    FunctionDecl *other = namesake->getAsFunction();
    if (!other || sema.IsOverload(&function, other, false, false))
      continue;
    if (areSame(own, spacesOf(*other)) || isInSystemHeader(*other))
      return;
    earlier = other;
  }
  if (!earlier)
    return;
  unsigned others = spacesOf(*earlier), all = own | others;
  bool namesEarlier = function.getQualifier() || function.getFriendObjectKind() || earlier->getFriendObjectKind();
  if (!(all & Kernel) && (namesEarlier || own == Both || others == Both || (!own && !earlier->isDefined()))) {
    setSpaces(function, all);
    setSpaces(*earlier, all);
  }
}

/// An explicit specialisation need not repeat its template's spaces.
void inheritSpaces(FunctionDecl &function) {
  unsigned lists = function.getNumTemplateParameterLists();
  if (!lists || function.getTemplateParameterList(lists - 1)->size() || function.getDescribedFunctionTemplate())
    return;
  unsigned own = spacesOf(function), inherited = own;
  for (NamedDecl *namesake : namesakes(function))
    if (auto *primary = dyn_cast<FunctionTemplateDecl>(namesake)) {
      unsigned spaces = spacesOf(*primary->getTemplatedDecl());
      if (areSame(own, spaces))
        return;
      inherited |= spaces;
    }
  setSpaces(function, inherited);
}

/// A __host__ __device__ function may call host functions as long as no kernel reaches it. Clang allows that in the
/// functions that it need not emit.
void emitOnlyIfReached(Sema &sema, FunctionDecl &function) {
  const LangOptions &language = sema.getLangOpts();
  if (language.CUDAIsDevice && !language.GPURelocatableDeviceCode && spacesOf(function) == Both)
    function.setImplicitlyInline();
}

/// nvcc runs no constructor for a __shared__ variable, and Clang refuses one that has work to do.
void leaveUninitialized(Sema &sema, VarDecl &variable) {
  ASTContext &context = sema.Context;
  QualType element = context.getBaseElementType(variable.getType());
  SourceLocation place = variable.getLocation();
  if (!element->isDependentType() &&
      (!element->isRecordType() || !sema.isCompleteType(place, element) || element.isTrivialType(context)))
    return;
  if (variable.getType()->isArrayType()) {
    variable.addAttr(LoaderUninitializedAttr::CreateImplicit(context));
  } else if (variable.isLocalVarDecl()) {
    // That attribute refuses a single such object. An alias is not initialised either, and a local variable's has no
    // other effect. Asking for the type's own alignment has each instantiation complete the type.
    variable.addAttr(AliasAttr::CreateImplicit(context, variable.getName()));
    AttributeCommonInfo aligned(&context.Idents.get("aligned"), place, AttributeCommonInfo::Form::GNU());
    sema.AddAlignedAttr(&variable, aligned, variable.getTypeSourceInfo(), false);
  }
}

/// Clang applies it after a declaration's own attributes, and before it looks for earlier declarations.
struct Attribute : ParsedAttrInfo {
  Attribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, attributeName}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration, const ParsedAttr &) const override {
    if (auto *variable = dyn_cast<VarDecl>(declaration)) {
      if (variable->hasAttr<CUDASharedAttr>() && !variable->hasExternalStorage())
        leaveUninitialized(sema, *variable);
    } else if (auto *function = dyn_cast<FunctionDecl>(declaration); function && !isInSystemHeader(*function)) {
      mergeSpaces(sema, *function);
      inheritSpaces(*function);
      emitOnlyIfReached(sema, *function);
    }
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<Attribute> registration(attributeName, "");

class Watch : public DeclarationWatch {
public:
  explicit Watch(Sema &sema) : sema(sema), name(&sema.Context.Idents.get(attributeName)) {
    attribute = pool.create(name, {}, nullptr, {}, nullptr, 0, ParsedAttr::Form::GNU());
    attribute->setIsPragmaClangAttribute();
  }

  void setActive(bool wanted) override {
    if (std::exchange(active, wanted) == wanted)
      return;
    auto &stack = sema.PragmaAttributeStack;
    Sema::PragmaAttributeEntry entry{{}, attribute, {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable}};
    // Programs push and pop at the other end.
    if (active)
      stack.insert(stack.begin(), {{}, name, {entry}});
    else
      stack.erase(stack.begin());
  }

  bool inDeviceFunction() const override {
    const FunctionDecl *function = sema.getCurFunctionDecl();
    return function && spacesOf(*function) & (Device | Kernel);
  }

  void allowChildLaunches() override {
    if (!sema.getLangOpts().GPURelocatableDeviceCode)
      return;
    for (auto &[function, diagnostics] : sema.DeviceDeferredDiags)
      if (const auto *mark = function->getAttr<AnnotateAttr>(); mark && mark->getAnnotation() == childLaunchAnnotation)
        std::erase_if(diagnostics, [](const PartialDiagnosticAt &diagnostic) {
          return diagnostic.second.getDiagID() == diag::err_ref_bad_target ||
                 diagnostic.second.getDiagID() == diag::note_previous_decl;
        });
  }

private:
  Sema &sema;
  IdentifierInfo *name;
  AttributeFactory factory;
  AttributePool pool{factory};
  ParsedAttr *attribute;
  bool active = false;
};

} // namespace

std::unique_ptr<DeclarationWatch> watchDeclarations(Sema &sema) { return std::make_unique<Watch>(sema); }

} // namespace chip
