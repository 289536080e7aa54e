#pragma once

#include "backend/Level0/Session.h"
#include "backend/common/Transfers.h"

namespace chip::backend::level0 {

Owned<ze_command_list_handle_t> createImmediateList(const Session &session, uint32_t group, uint32_t flags,
                                                    int priority);

/// A command list of the compute engines whose commands run in order: by the driver's doing where it offers that,
/// and otherwise through a barrier before each.
class List : public Commands {
public:
  static List immediate(const Session &session, int priority);
  static List recorded(const Session &session);
  static List borrowed(const Session &session, ze_command_list_handle_t immediateList);

  void copy(void *to, const void *from, size_t bytes) override;
  void copyBox(void *to, Pitch toPitch, const void *from, Pitch fromPitch, size_t rowBytes, size_t rows,
               size_t slices) override;
  void fill(void *to, ByteView pattern, size_t bytes) override;
  void launch(const Launch &launch) override;
  void writeTimestamp(uint64_t *to);

  /// Called when all commands have run.
  void releasePatterns();

  ze_command_list_handle_t handle() const { return list.get(); }

protected:
  /// Comes before each command.
  void keepOrder();

private:
  List(const Description &description, Owned<ze_command_list_handle_t> list, bool inOrder)
      : description(description), list(std::move(list)), inOrder(inOrder) {}
  void copyRegion(const Box &box);

  const Description &description;
  Owned<ze_command_list_handle_t> list;
  bool inOrder;
  bool holdsPatterns = false;
};

} // namespace chip::backend::level0
