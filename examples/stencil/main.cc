#include "stencil.hpp"

int main(int argc, char** argv) {
  return examples::compare_styles(argc, argv, [](tilecast::Team& world, examples::Style style) {
    return examples::stencil::solve(world, style);
  });
}
