#include "io/cells/units.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/lists.hpp"
#include "io/cells/cell.hpp"

namespace lpexplain::io {
namespace {

/// Any other word before a number makes a name, as in "Room 12".
bool names_currency(std::string_view word) {
  constexpr auto names = std::to_array<std::string_view>(
      {"USD", "EUR", "GBP", "JPY", "CNY", "RMB", "CHF", "CAD", "AUD", "NZD", "HKD", "SGD", "INR",
       "BRL", "MXN", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "ZAR", "KRW", "AED", "IDR", "NGN",
       "US$", "R$",  "A$",  "C$",  "CA$", "NZ$", "HK$", "S$",  "NT$", "MX$", "kr",  "kr.", "Rs",
       "Rs.", "Rp",  "Fr.", "₩",   "₺",   "₽", "₦",   "₱",   "₪",   "฿",   "₫"});
  return contains(names, word);
}

/// A sign may stand before the currency, as in "-R$ 12".
std::size_t sign_length(std::string_view cell) {
  return cell.starts_with('-') || cell.starts_with('(') ? 1 : 0;
}

std::string_view leading_currency(std::string_view cell) {
  cell.remove_prefix(sign_length(cell));
  const std::size_t number = std::min(cell.find_first_of("0123456789-("), cell.size());
  const std::string_view word = trim_blanks(cell.substr(0, number));
  return number < cell.size() && names_currency(word) ? word : std::string_view();
}

/// What follows the longest number, whose groups may be parted by spaces.
std::string_view trailing_unit(std::string_view cell) {
  constexpr std::size_t longest_unit = 8;
  if (is_digit(cell.back())) return {};
  for (std::size_t end = cell.size() - 1; end > 0; --end) {
    const std::string_view unit = trim_blanks(cell.substr(end));
    if (unit.size() > longest_unit) break;
    if (is_digit(cell[end - 1]) && !is_digit(cell[end]) && read_number(cell.substr(0, end), '.'))
      return unit;
  }
  return {};
}

}  // namespace

std::string_view unit_of(std::string_view cell) {
  cell = trim_blanks(cell);
  if (cell.empty()) return {};
  const std::string_view currency = leading_currency(cell);
  const std::string_view unit = currency.empty() ? trailing_unit(cell) : currency;
  return unit.empty() || read_number(cell, '.') || read_moment(cell, {}) ? std::string_view()
                                                                         : unit;
}

std::string_view without_unit(std::string_view cell, std::string_view unit, std::string& room) {
  if (unit.empty() || cell.size() <= unit.size()) return cell;
  if (cell.ends_with(unit)) return cell.substr(0, cell.size() - unit.size());
  const std::size_t sign = sign_length(cell);
  if (!cell.substr(sign).starts_with(unit) || !names_currency(unit)) return cell;
  return room = std::string(cell).erase(sign, unit.size());
}

}  // namespace lpexplain::io
