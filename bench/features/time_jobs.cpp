// The C++ side of the benchmarks. For each job named on standard input it runs that job on one
// table, and prints the seconds that took. What a job builds on is made first, outside its time.

#include <chrono>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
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

/// A value that is made when first asked for.
template <class T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : make_(std::move(make)) {}
  const T& operator()() { return value_ ? *value_ : value_.emplace(make_()); }

 private:
  std::function<T()> make_;
  std::optional<T> value_;
};

using Job = std::function<void()>;

class Jobs {
 public:
  Jobs(std::string path, Context context) : path_(std::move(path)), context_(std::move(context)) {}

  Job prepare(const std::string& name) {
    const std::map<std::string, std::function<Job()>> jobs{
        {"read", [&] { return [&] { read_table(path_, {}, context_); }; }},
        {"detect", [&] { return [&] { detect(table(), {}, context_); }; }},
        {"explain", [&] { return [&] { explain(table(), outliers(), {}, context_); }; }},
        {"compare", [&] { return [&] { compare_halves(); }; }},
        {"report", [&] { return [&] { report(); }; }},
        {"model", [&] { return [&] { (void)make_model(explained(), context_).to_json(); }; }},
        {"assign", [&] { return [&, &model = model_()] { assign_rows(model); }; }},
        {"train", [&] { return [&] { trained(); }; }},
        {"predict", [&] { return [&, &classifier = classifier_()] { predict(classifier); }; }},
        // These take a copy of the table in memory, with every column a feature.
        {"detect-array", [&] { return [&, &values = values_()] { detect_array(values); }; }},
        {"explain-array", [&] { return [&, &values = values_()] { explain_array(values); }; }},
        {"explain-frame", [&] { return [&, &values = values_()] { explain_frame(values); }; }},
    };
    if (!jobs.contains(name)) throw InputError("there is no job " + name);
    return jobs.at(name)();
  }

 private:
  [[nodiscard]] const Table& table() const { return *data_.table; }
  [[nodiscard]] const Outliers& outliers() const { return data_.outliers.value(); }

  static Options for_a_page() {
    return {.other_lambdas = {page_lambdas.begin(), page_lambdas.end()}};
  }

  [[nodiscard]] Explanation explained(const Options& options = {}) const {
    return explain(table(), outliers(), options, context_);
  }

  void report() const {
    const Explanation explanation = explained(for_a_page());
    to_html(explanation, {}, find_sparse_edge(explanation, table(), context_));
  }

  void compare_halves() const {
    compare(table(), divide_at_row(table(), table().info().rows / 2), context_);
  }

  void assign_rows(const ExplanationModel& model) const {
    assign(
        model, table(), [](const AssignedRows&) {}, context_);
  }

  NaiveBayes trained() const {
    return train_bayes(*read_records(path_, {}, context_), {.label = "outlier"}, context_)
        .classifier;
  }

  void predict(const NaiveBayes& classifier) const {
    predict_bayes(
        classifier, *read_records(path_, {}, context_), [](std::string_view) {}, {}, context_);
  }

  void detect_array(const Matrix<double>& values) const {
    detect(ArrayTable(values), {}, context_);
  }

  void explain_array(const Matrix<double>& values) const {
    explain(ArrayTable(values), outliers(), {}, context_);
  }

  /// What Python asks for: column roles, warnings, arrays and more λ.
  void explain_frame(const Matrix<double>& values) const {
    Frame frame{values.rows()};
    for (std::size_t k = 0; k < values.columns(); ++k) {
      frame.columns.push_back({.cells = std::make_shared<MatrixColumn>(values, k)});
    }
    Options options = for_a_page();
    options.keep_arrays = true;
    explain(*read_frames({frame}).table, outliers(), options, context_);
  }

  std::string path_;
  Context context_;
  Dataset data_ = read_table(path_, {}, context_);
  Lazy<ExplanationModel> model_{[this] { return make_model(explained(), context_); }};
  Lazy<NaiveBayes> classifier_{[this] { return trained(); }};
  Lazy<Matrix<double>> values_{[this] {
    std::vector<RowNumber> rows(table().info().rows);
    std::iota(rows.begin(), rows.end(), 0);
    return table().fetch(context_, rows);
  }};
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw InputError("usage: time_jobs LABELLED_TABLE [CPU_THREADS]");
  Context context;
  if (argc == 3) context = {.device = {Device::Kind::cpu}, .threads = std::stoi(argv[2])};
  Jobs jobs(argv[1], context);
  for (std::string name; std::getline(std::cin, name);) {
    const Job job = jobs.prepare(name);
    const auto start = std::chrono::steady_clock::now();
    job();
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
              << '\n'
              << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
