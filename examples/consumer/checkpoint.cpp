// Saves a tensor and a view of it for torch.load, and finds that they still share once loaded.
#include <iostream>
#include <strided/io/pt.hpp>
#include <strided/strided.hpp>

int main() {
  namespace io = strided::io;
  const strided::Tensor weight = strided::zeros({2, 2});
  io::save_pt("checkpoint.pt", io::Dict{{"weight", weight}, {"diagonal", weight.diagonal()}});

  const io::TensorMap loaded = io::load_pt("checkpoint.pt").state_dict();
  loaded.at("diagonal").fill_(1);
  std::cout << loaded.at("weight").flatten() << '\n';
}
