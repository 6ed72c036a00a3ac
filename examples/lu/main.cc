#include "lu.hpp"

int main(int argc, char** argv) {
  return examples::compare_styles(argc, argv, [](tilecast::Team& world, examples::Style style) {
    return examples::lu::solve(world, style);
  });
}
