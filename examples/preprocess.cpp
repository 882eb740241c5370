// Turns a camera's frame, in the camera's own buffer, into the input of a vision model.
#include <cstdint>
#include <iostream>
#include <strided/strided.hpp>
#include <vector>

namespace {

using strided::Tensor;

/// Pixels of blue, green, red and alpha bytes, in rows that may be padded.
struct Frame {
  int64_t height;
  int64_t width;
  int64_t row_bytes;
  std::vector<uint8_t> bytes;
};

Frame test_card() {
  Frame frame{.height = 480, .width = 650, .row_bytes = 2624};
  frame.bytes.resize(frame.height * frame.row_bytes);
  for (size_t i = 0; i < frame.bytes.size(); ++i) frame.bytes[i] = i % 251;
  return frame;
}

/// The central square, at half the size, as normalised RGB planes: (1, 3, side, side).
Tensor preprocess(Frame& frame, int64_t side) {
  // These are all views of the frame: nothing is copied yet.
  const Tensor pixels = strided::from_blob(frame.bytes.data(), {frame.height, frame.width, 4},
                                           {frame.row_bytes, 4, 1}, strided::kUInt8);
  const Tensor square = pixels.narrow(0, frame.height / 2 - side, 2 * side)
                            .narrow(1, frame.width / 2 - side, 2 * side)
                            .narrow(2, 0, 3);
  const Tensor blocks = square.permute({2, 0, 1}).unfold(1, 2, 2).unfold(2, 2, 2);

  const Tensor mean = strided::tensor({0.485, 0.456, 0.406}).view({3, 1, 1});
  const Tensor deviation = strided::tensor({0.229, 0.224, 0.225}).view({3, 1, 1});
  const Tensor rgb = blocks.mean({3, 4}, /*keepdim=*/false, strided::kFloat).flip({0});
  return rgb.div_(255).sub_(mean).div_(deviation).unsqueeze(0);
}

}  // namespace

int main() {
  Frame frame = test_card();
  const Tensor input = preprocess(frame, 224);
  // A runtime takes it from here as `input.data_ptr<float>()`.
  std::cout << input.sizes() << ' ' << input.strides() << '\n' << input << '\n';
}
