// A program's section of algorithms: what is accepted can be named by a spec, which parses back.
// Each three bytes of the text change one byte of a sound section, which is longer than any input.
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

#include "collectives/plugins/user_algorithms.hpp"
#include "collectives/registry/spec.hpp"
#include "tests/fuzz/target.hpp"

namespace {

namespace collectives = tilecast::collectives;
using tilecast::algorithm::Collective;
using tilecast::algorithm::detail::declare;

constexpr std::array sound = {
    declare({.name = "one",
             .collectives = {Collective::broadcast},
             .parameters = {{"k", 1, 9, {2, 3}}}}),
    declare({.name = "two", .collectives = {Collective::barrier, Collective::scan}})};

void require_usable(const collectives::Algorithm& algorithm,
                    const collectives::Registry& registry) {
  collectives::Choice choice{&algorithm};
  for (std::size_t i = 0; i < algorithm.parameters.size(); ++i) {
    choice.parameters.values.at(i) = algorithm.parameters[i].most;
  }
  for (std::size_t op = 0; op < collectives::op_count; ++op) {
    if ((algorithm.serves & collectives::ops(op)) == 0) continue;
    tilecast::base::Text error;
    require(parse_spec(static_cast<collectives::Op>(op), print_spec(choice).view(), error,
                       registry) == choice,
            "its spec parses back");
  }
}

}  // namespace

void fuzz(std::string_view text) {
  std::string section(sizeof(sound), '\0');
  std::memcpy(section.data(), sound.data(), sizeof(sound));
  const auto byte = [&](std::size_t at) -> std::size_t {
    return static_cast<unsigned char>(text[at]);
  };
  for (; text.size() >= 3; text.remove_prefix(3)) {
    section[(byte(0) * 256 + byte(1)) % section.size()] = text[2];
  }
  if (text.size() == 2) section.resize((byte(0) * 256 + byte(1)) % section.size());
  const auto users = std::make_unique<collectives::plugins::UserAlgorithms>();
  try {
    users->add_names(section, "fuzz");
  } catch (const std::invalid_argument& error) {
    require(std::string_view(error.what()).starts_with("the program fuzz "), "it names the file");
  }
  for (const auto& adapter : users->adapters())
    require_usable(adapter.algorithm(), users->registry());
}
