// Prints why the outliers of a table are outliers.

#include <exception>
#include <iostream>
#include <lpexplain/lpexplain.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: explain_file TABLE\n";
    return 2;
  }
  const lpexplain::Dataset data = lpexplain::read_table(argv[1]);
  const lpexplain::Outliers outliers =
      data.outliers ? *data.outliers : lpexplain::detect(*data.table).outliers;

  for (const lpexplain::Group& group : lpexplain::explain(*data.table, outliers).groups) {
    // Column names come from the file, so they are made safe for a terminal.
    std::cout << group.size << " rows: " << lpexplain::terminal_text(group.reason.text) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << lpexplain::terminal_text(error.what()) << '\n';
  return 1;
}
