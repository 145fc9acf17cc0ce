#pragma once

// A table in partitions that lie on other machines. The caller carries the messages, so both ends
// must be of one release. These calls are in lpexplain::frame.

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "lpexplain/detect.hpp"
#include "lpexplain/frame.hpp"
#include "lpexplain/report.hpp"

namespace lpexplain {

struct PartitionRequest {
  std::size_t partition = 0;
  std::string bytes;
};

/// Takes the reply to the request at `position`.
using PartitionReceiver = std::function<void(std::size_t position, std::string_view reply)>;

struct Partitions {
  std::size_t count = 0;
  /// Has `answer_request` run where each partition lies, and passes on the replies in the order of
  /// the requests. It is called on the thread that called the library.
  std::function<void(std::span<const PartitionRequest>, const PartitionReceiver&)> exchange;
};

/// The far end. `partition` must hold the same rows, in the same order, every time.
std::string answer_request(const Frame& partition, std::string_view request,
                           const Context& context = {});

/// `explain` draws from it only the sample and some counts. `scan` does bring whole columns here,
/// so use these calls in place of the free functions, which give the same results.
class PartitionedTable : public Table {
 public:
  [[nodiscard]] virtual Detection detect(const DetectOptions& options,
                                         const Context& context) const = 0;
  [[nodiscard]] virtual SparseEdge find_sparse_edge(const Explanation& explanation,
                                                    const Context& context) const = 0;
};

/// As `read_frames` for the partitions one after another. The table is a PartitionedTable. The
/// only column that travels whole is the one of labels or scores.
Dataset read_partitions(Partitions partitions, const ReadOptions& options = {},
                        const Context& context = {});

}  // namespace lpexplain
