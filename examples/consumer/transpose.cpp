// Transposes a matrix that the program already holds.
#include <iostream>
#include <strided/strided.hpp>
#include <vector>

int main() {
  std::vector<float> rows{1, 2, 3, 4, 5, 6};
  const strided::Tensor matrix = strided::from_blob(rows.data(), {2, 3});
  std::cout << matrix.t().contiguous().flatten() << '\n';
}
