#include <cstddef>
#include <cstdint>

#include "io/invariants.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const lpexplain::test::FuzzTarget& target : lpexplain::test::fuzz_targets()) {
    if (target.name == LPEXPLAIN_FUZZ_TARGET)
      target.check({reinterpret_cast<const char*>(data), size});
  }
  return 0;
}
