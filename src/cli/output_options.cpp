#include "cli/output_options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <utility>

#include "cli/signals.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain::cli {

void add_output_options(CLI::App& command, OutputOptions& options) {
  const auto add_path = [&](const char* name, std::optional<std::string>& path, const char* type,
                            const char* help) {
    command
        .add_option_function<std::string>(
            name, [&path](const std::string& value) { path = value; }, help)
        ->type_name(type)
        ->group("Output");
  };
  add_path("--json", options.json, "FILE", "The whole explanation, for programs; - is stdout");
  add_path("--csv", options.csv, "FILE", "Each outlier's group, reason and values; - is stdout");
  add_path("--dump", options.dump, "DIR", "The stages' arrays X, SQ, V, S and W, as .npy");
  command.add_flag("--all-rows", options.summary.all_rows, "Print every outlier's reason")
      ->group("Output");
}

Outputs::Outputs(OutputOptions options, std::vector<std::string> inputs)
    : options_(std::move(options)), inputs_(std::move(inputs)) {
  if (options_.json) json_ = &add_file(*options_.json);
  if (options_.csv) csv_ = &add_file(*options_.csv);
  if (options_.dump) {
    check_output_folder(*options_.dump);
    if (std::filesystem::exists(*options_.dump)) {
      for (const NamedFile& file : to_npy({})) {
        const std::string path = std::filesystem::path(*options_.dump) / file.name;
        refuse_collision(OutputFile(path, inputs_), path);
      }
    }
  }
}

OutputFile& Outputs::add_file(const std::string& path) {
  OutputFile& added = files_.emplace_back(path, inputs_);
  refuse_collision(added, path);
  return added;
}

void Outputs::refuse_collision(const OutputFile& file, const std::string& path) const {
  for (const OutputFile& other : files_) {
    if (&other != &file && other.collides_with(file)) {
      throw InputError(fmt::format("two outputs would both go to \"{}\"", path));
    }
  }
}

void Outputs::request_parts(Options& options) const {
  if (options_.dump) options.keep_arrays = true;
}

void Outputs::fill_folder(const std::string& folder, const std::vector<NamedFile>& contents) const {
  std::filesystem::create_directories(folder);
  for (const auto& [name, bytes] : contents) {
    const std::string path = std::filesystem::path(folder) / name;
    OutputFile file(path, inputs_);
    refuse_collision(file, path);
    file.write(bytes);
    file.commit();
  }
}

void Outputs::write(const Explanation& explanation, const Table& /*table*/, Console& console) {
  if (json_ != nullptr) json_->write(to_json(explanation));
  if (csv_ != nullptr) csv_->write(to_csv(explanation));
  if (stop_requested()) throw Cancelled();
  if (options_.dump) {
    fill_folder(*options_.dump, explanation.arrays ? to_npy(*explanation.arrays) : to_npy({}));
  }
  // Only now, so that a failure above replaces none of them.
  for (OutputFile& file : files_) file.commit();

  if (!console.quiet() && std::ranges::none_of(files_, &OutputFile::is_standard_output)) {
    OutputFile("-").write(to_summary(explanation, options_.summary));
  }
}

}  // namespace lpexplain::cli
