// HTML and SVG, built so that text stays text: tags come only from string literals, and every other
// string is escaped on its way in.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>

namespace tilecast::bench {

class Markup {
 public:
  /// Each {} takes text, a number, or other markup.
  template <std::size_t length, class... Values>
  Markup& add(const char (&tags)[length], const Values&... values) {
    const std::tuple texts{spell(values)...};
    std::apply(
        [&](const auto&... text) { code_ += fmt::vformat(tags, fmt::make_format_args(text...)); },
        texts);
    return *this;
  }

  /// For style sheets and scripts, whose braces are their own.
  template <std::size_t length>
  Markup& add_verbatim(const char (&code)[length]) {
    code_ += code;
    return *this;
  }

  [[nodiscard]] const std::string& code() const { return code_; }

 private:
  static std::string spell(const Markup& markup) { return markup.code_; }
  static std::string spell(double coordinate) { return fmt::format("{:.1f}", coordinate); }
  static std::string spell(std::integral auto number) { return std::to_string(number); }

  static std::string spell(std::string_view text) {
    std::string escaped;
    for (const char character : text) {
      if (std::string_view("&<>\"'").find(character) != std::string_view::npos) {
        escaped += fmt::format("&#{};", int{character});
      } else {
        // XML has no way to write most control characters.
        escaped +=
            static_cast<unsigned char>(character) < ' ' && character != '\n' ? '?' : character;
      }
    }
    return escaped;
  }

  std::string code_;
};

}  // namespace tilecast::bench
