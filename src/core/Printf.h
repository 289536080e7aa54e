#pragma once

#include "image/Bytes.h"

#include <string>

namespace chip {

/// The text of abi::Services::records. Any bytes are safe: a kernel may have overwritten them.
std::string formatPrintfRecords(ByteView records);

/// The records of several streams, in the order of their tickets.
Bytes mergePrintfRecords(std::vector<Bytes> streams);

} // namespace chip
