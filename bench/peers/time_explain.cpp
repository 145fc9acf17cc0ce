// The C++ side of python_overhead.py and compare_all.py. For each line on standard input it runs a
// job on a table in memory and prints the seconds that took. The line "array" explains it with
// every column a feature and default options. The line "frame" does what Python asks for: column
// roles, warnings, arrays and more λ. The line "detect" finds outliers.

#include <chrono>
#include <exception>
#include <iostream>
#include <numeric>
#include <string>

#include "lpexplain/lpexplain.hpp"

namespace {

using namespace lpexplain;

class MatrixColumn final : public FrameCells {
 public:
  MatrixColumn(const Matrix<double>& values, std::size_t column)
      : values_(values), column_(column) {}
  void read(std::size_t first, std::span<double> cells) const override {
    for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = values_(first + k, column_);
  }

 private:
  const Matrix<double>& values_;
  std::size_t column_;
};

void explain_as_frame(const Matrix<double>& values, const Outliers& outliers,
                      const Context& context) {
  Frame frame{values.rows()};
  for (std::size_t k = 0; k < values.columns(); ++k) {
    frame.columns.push_back({.cells = std::make_shared<MatrixColumn>(values, k)});
  }
  const Options options{.other_lambdas = {page_lambdas.begin(), page_lambdas.end()},
                        .keep_arrays = true};
  explain(*read_frames({frame}).table, outliers, options, context);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw InputError("usage: time_explain LABELLED_TABLE [CPU_THREADS]");
  Context context;
  if (argc == 3) context = {.device = {Device::Kind::cpu}, .threads = std::stoi(argv[2])};
  const Dataset data = read_table(argv[1]);
  std::vector<RowNumber> rows(data.table->info().rows);
  std::iota(rows.begin(), rows.end(), 0);
  const Matrix<double> values = data.table->fetch({}, rows);

  for (std::string call; std::getline(std::cin, call);) {
    const auto start = std::chrono::steady_clock::now();
    if (call == "frame") {
      explain_as_frame(values, data.outliers.value(), context);
    } else if (call == "detect") {
      detect(ArrayTable(values), {}, context);
    } else {
      explain(ArrayTable(values), data.outliers.value(), {}, context);
    }
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
              << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
