// Code as a LibTorch user writes it. It is compiled twice: with `lib` as ATen, and as the engine.

using lib::Tensor;
using lib::indexing::Ellipsis;
using lib::indexing::None;
using lib::indexing::Slice;

inline void show(std::ostream& out, const Tensor& x) {
  out << x.scalar_type() << x.sizes() << x.strides() << x.storage_offset() << x.is_contiguous()
      << ' ' << x.nbytes() << ' ' << x.itemsize() << x.cpu().is_cpu() << ':';
  const Tensor flat = x.to(lib::kDouble).contiguous();
  for (int64_t i = 0; i < flat.numel(); ++i) out << ' ' << flat.const_data_ptr<double>()[i];
  out << '\n';
}

inline void views(std::ostream& out) {
  const Tensor x = lib::arange(24, lib::kFloat).view({2, -1, 4});
  out << x.dim() << x.size(-1) << x.stride(0) << x.sizes()[1] << (x.dtype() == lib::kFloat) << '\n';
  show(out, x.permute({2, 0, 1}).reshape({4, 6}));
  show(out, x.transpose(0, 2).contiguous().flatten(1));
  show(out, x.narrow(1, 1, 2).unsqueeze(0).expand({2, -1, -1, -1}));
  for (const Tensor& piece : x.chunk(2, -1)) show(out, piece.to(lib::kHalf));
  show(out, lib::zeros(x.sizes(), x.options().dtype(lib::kLong)));
}

inline void subscripts(std::ostream& out) {
  Tensor x = lib::arange(12, lib::TensorOptions().dtype(lib::kFloat)).view({3, 4});
  show(out, x.index({Slice(), None}));
  show(out, x.index({Ellipsis, Slice(1, None, 2)}));
  x.index_put_({"...", 0}, -1);
  x[1][2].fill_(0.5);
  show(out, x);
  out << x[1][2].item<float>() << ' ' << x.index({-1, -1}).item().toLong() << '\n';
}

inline void elements(std::ostream& out) {
  const Tensor x = lib::zeros({3, 4}, lib::kInt);
  const Tensor window = x.t().slice(0, 1);
  auto cells = window.accessor<int32_t, 2>();
  for (int64_t i = 0; i < cells.size(0); ++i) {
    for (int64_t j = 0; j < cells.size(1); ++j) cells[i][j] = static_cast<int32_t>(10 * i + j);
  }
  x.data_ptr<int32_t>()[0] = 7;
  x.mutable_data_ptr<int32_t>()[4] = 8;
  out << cells.sizes() << cells.stride(1) << window.accessor<const int32_t, 2>()[2][1] << '\n';
  show(out, x);
}

inline void borrowing(std::ostream& out) {
  std::vector<float> pixels{1, 2, 3, 4, 5, 6, 7, 8};
  show(out, lib::from_blob(pixels.data(), {2, 4}));
  const auto deleter = [&](void* data) { out << "freed " << (data == pixels.data()) << '\n'; };
  Tensor column = lib::from_blob(pixels.data(), {2, 3}, {4, 1}, deleter, lib::kFloat).select(1, 2);
  column.fill_(-1);
  out << pixels[2] << pixels[6] << ' ' << column.storage().nbytes() << '\n';
  column = Tensor();
  show(out, lib::from_blob(pixels.data(), {3}, {2}, 1, deleter, lib::kFloat));
  show(out, lib::from_blob(pixels.data(), {4}, deleter, lib::kByte));
}

inline void threads(std::ostream& out) {
  const int before = lib::get_num_threads();
  lib::set_num_threads(1);
  out << lib::get_num_threads() << '\n';
  lib::set_num_threads(before);
}

inline void mistakes(std::ostream& out) {
  const Tensor x = lib::zeros({2, 3});
  const auto attempt = [&](auto call) {
    try {
      call();
    } catch (const std::exception& error) {
      const std::string_view text = error.what();
      out << text.substr(0, text.find('\n')) << '\n';
    }
  };
  attempt([&] { x.accessor<float, 3>(); });
  attempt([&] { x.accessor<double, 2>(); });
  attempt([&] { x.view({4, -1}); });
  attempt([&] { lib::from_blob(x.data_ptr(), {6}).resize_({7}); });
}
