//===- SkipSystemHeaders.cpp - A faster clang-tidy ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// clang-tidy 19 matches every check against all of LLVM's and the C++ library's
// headers, and then discards what it found there. Loaded with --load, this
// plugin runs first and hides those declarations, so that a file takes a
// fraction of a second instead of six.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class NarrowTraversal : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Ours;
    // What is not loaded yet is in the precompiled header.
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (!Context.getSourceManager().isInSystemHeader(D->getLocation()))
        Ours.push_back(D);
    Context.setTraversalScope(Ours);
  }
};

class SkipSystemHeaders : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<NarrowTraversal>();
  }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

} // namespace

static FrontendPluginRegistry::Add<SkipSystemHeaders>
    Registration("skip-system-headers", "match only the project's own code");
