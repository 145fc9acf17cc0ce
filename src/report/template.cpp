#include <kainjow/mustache.hpp>
#include <stdexcept>
#include <string>
#include <utility>

#include "lpexplain/output.hpp"
#include "report/assets.hpp"
#include "report/page_parts.hpp"

namespace lpexplain {
namespace {

namespace mustache = kainjow::mustache;

mustache::data template_data(const Json& value) {
  if (value.is_structured()) {
    mustache::data data(value.is_array() ? mustache::data::type::list
                                         : mustache::data::type::object);
    for (const auto& item : value.items()) {
      if (value.is_array()) {
        data.push_back(template_data(item.value()));
      } else {
        data.set(item.key(), template_data(item.value()));
      }
    }
    return data;
  }
  if (value.is_number()) return value.dump();
  if (value.is_string() && !value.get_ref<const std::string&>().empty())
    return value.get<std::string>();
  return value == true;
}

}  // namespace

std::string fill_template(std::string_view text, const Json& values) {
  mustache::data data = template_data(values);
  data.set("style", std::string(assets::page_css).append(assets::plot_css));
  for (const auto& [name, part] :
       {std::pair("episode_card", assets::episode_html),
        std::pair("episode_section", assets::episodes_html),
        std::pair("figure", assets::figure_html), std::pair("group_card", assets::group_html),
        std::pair("head", assets::head_html), std::pair("method_figures", assets::method_html),
        std::pair("opening_lines", assets::opening_html)})
    data.set(name, mustache::partial([part = part] { return std::string(part); }));
  mustache::mustache page{std::string(text)};
  page.set_custom_escape(html_text);
  std::string html = page.render(data);
  if (!page.is_valid()) throw std::logic_error("the page template: " + page.error_message());
  return html;
}

}  // namespace lpexplain
