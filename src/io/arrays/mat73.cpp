// MAT-files of v7.3, which are HDF5 inside.

#include <matio.h>

#include <mutex>

#include "io/arrays/arrays.hpp"
#include "io/formats.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

using MatioVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

// matio tells of a damaged file only through its one log hook, and still returns an array. Nor is
// HDF5, below it, safe on two threads.
std::mutex matio_mutex;
bool matio_complained = false;

void hear_matio(int level, char* /*message*/) {
  matio_complained |=
      (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL | MATIO_LOG_LEVEL_WARNING)) != 0;
}

void check_matio(bool succeeded) {
  if (!succeeded || matio_complained) refuse("the .mat file is cut off or corrupt");
}

std::optional<Element> element_of(const matvar_t& variable) {
  if (variable.rank != 2 || variable.dims == nullptr || variable.isComplex != 0)
    return std::nullopt;
  const auto sized = [&](char family) {
    return Element{family, Mat_SizeOfClass(variable.class_type)};
  };
  switch (variable.class_type) {
    case MAT_C_DOUBLE:
    case MAT_C_SINGLE:
      return sized('f');
    case MAT_C_INT8:
    case MAT_C_INT16:
    case MAT_C_INT32:
    case MAT_C_INT64:
      return sized('i');
    case MAT_C_UINT8:
    case MAT_C_UINT16:
    case MAT_C_UINT32:
    case MAT_C_UINT64:
      return sized('u');
    default:
      return std::nullopt;
  }
}

Array load_hdf5_variable(mat_t* file, matvar_t& variable, std::uint64_t file_size) {
  Array array{.element = element_of(variable).value_or(Element{}),
              .rows = variable.dims[0],
              .columns = variable.dims[1],
              .by_column = true};
  std::uint64_t size = 0;
  check_matio(!__builtin_mul_overflow(array.rows, array.columns, &size) &&
              !__builtin_mul_overflow(size, array.element.size, &size));
  check_unpacked(file_size, size);
  check_matio(Mat_VarReadDataAll(file, &variable) == 0 && variable.data != nullptr &&
              variable.nbytes == size);
  array.bytes.append({static_cast<const char*>(variable.data), size});
  return array;
}

}  // namespace

std::unique_ptr<Source> open_mat73(Bytes bytes, const FormatOptions& options) {
  if (bytes.is_spool())
    refuse("a .mat file of v7.3 cannot be piped or packed; give the file itself");
  const std::lock_guard lock(matio_mutex);
  Mat_LogInitFunc("lpexplain", hear_matio);
  matio_complained = false;
  const std::unique_ptr<mat_t, int (*)(mat_t*)> file(Mat_Open(bytes.path().c_str(), MAT_ACC_RDONLY),
                                                     Mat_Close);
  check_matio(file != nullptr);

  std::vector<MatioVariable> variables;
  std::vector<ArrayEntry> entries;
  while (MatioVariable variable{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    ArrayEntry entry{variable->name == nullptr ? "" : variable->name};
    if (element_of(*variable) && variable->dims[1] > 0) {
      entry.rows = variable->dims[0];
      entry.columns = variable->dims[1];
    }
    entries.push_back(std::move(entry));
    variables.push_back(std::move(variable));
  }
  check_matio(true);

  return open_arrays(entries, options.sheet, [&](std::size_t entry) {
    return load_hdf5_variable(file.get(), *variables[entry], bytes.size());
  });
}

}  // namespace lpexplain::io
