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

inline void assignments(std::ostream& out) {
  Tensor x = lib::zeros({3, 2});
  x[0] = 5;
  x[1] = lib::arange(2);
  x[2][1] = x[0][0];
  x.slice(1, 1) = x.slice(1, 0, 1).clone() + 0.5;
  x[2] += 1;
  x.select(1, 0) *= x.select(1, 1);
  Tensor row = x[0];
  row = x[1];
  show(out, x);
  show(out, x[x.sum(1).argmin()]);
  row.reset();
  out << row.defined() << '\n';
}

inline void arithmetic(std::ostream& out) {
  const Tensor x = lib::tensor({-1.5F, 0.25F, 2.0F, 9.0F}).view({2, 2});
  const Tensor mean = lib::tensor(std::vector<float>{0.5, 0.25}).view({2, 1});
  show(out, (x.t() - mean) / 4 + 1 - 2 * -x);
  show(out, x.clone().div_(255).sub_(mean).mul_(2).clamp_(-1, 1));
  show(out, x.mul(100).clamp(0, 255).round().to(lib::kByte));
  show(out, lib::max(x, mean) - lib::min(x, x.t()).clamp_min(0));
  show(out, lib::where((x > 0) & ~(x >= 9), x.abs().pow(2), lib::full_like(x, -1)));
  show(out, lib::div(x.to(lib::kLong), 2, "floor") % 3);
  show(out, lib::pow(2, x.floor()) + lib::relu(x).sqrt().toType(lib::kHalf));
  Tensor total = lib::empty({0});
  show(out, lib::add_out(total, x, mean, /*alpha=*/2));
}

inline void shapes(std::ostream& out) {
  const Tensor x = lib::arange(6, lib::dtype(lib::kFloat)).view({2, 3});
  std::vector<Tensor> rows = x.unbind(0);
  rows.push_back(x.new_ones({3}));
  show(out, lib::cat({x, x.flip({0})}, 1));
  show(out, lib::cat(x.split({1, 2}, -1), -1));
  show(out, lib::stack(rows));
  show(out, lib::stack({x, x.roll(1, 1), lib::roll(x, {1, 1}, {0, 1})}, -1));
  show(out, lib::constant_pad_nd(x, {1, 0, 0, 1}, 114));
  show(out, x.repeat({2, 1}).repeat_interleave(2, 1).triu(1));
  show(out,
       lib::pixel_shuffle(x.repeat({1, 4, 1, 1}), 2).contiguous(lib::MemoryFormat::ChannelsLast));
  show(out, lib::eye(2, lib::kLong) + lib::linspace(0, 1, 2).diag());
  for (const Tensor& axis : lib::meshgrid({x[0], x[1]}, "xy")) show(out, axis);
}

inline void reductions(std::ostream& out) {
  const Tensor x = lib::tensor({3., 1., 4., 1.5, 5., 9., 2., 6.}, lib::kFloat).view({2, 2, 2});
  show(out, x.sum());
  show(out, x.sum(0) + x.sum({0}) + x.sum(-1, true).squeeze(-1));
  show(out, x.mean({1, 2}, /*keepdim=*/true));
  show(out, lib::sum(x > 2, std::vector<int64_t>{0, 1}, false, lib::kInt));
  show(out, x.amax({0, 1}) * x.prod(0).cumsum(1));
  const auto [scores, labels] = x.flatten(1).max(1);
  show(out, scores);
  show(out, labels);
  show(out, std::get<1>(lib::min(x, -1, true)));
  Tensor best;
  Tensor places;
  std::tie(best, places) = x.flatten().topk(3);
  show(out, best);
  show(out, places);
  show(out, std::get<0>(x.sort(0, /*descending=*/true)));
  show(out, x.flatten().argsort(0, true));
  show(out, lib::softmax(x, -1).mul(100).round());
  out << x.argmax().item<int64_t>() << x.max().item<float>() << (x > 8).any().item<bool>()
      << lib::equal(x, x.clone()) << '\n';
}

inline void products(std::ostream& out) {
  const Tensor x = lib::arange(12, lib::kFloat).view({2, 3, 2});
  show(out, lib::matmul(x, x.transpose(-2, -1)));
  show(out, x.matmul(x[0][1]));
  show(out, x[0].t().mm(x[1]));
  show(out, lib::bmm(x.mT(), x));
}

inline void picks(std::ostream& out) {
  Tensor x = lib::arange(12, lib::kFloat).view({3, 4});
  const Tensor keep = lib::tensor({2, 0}, lib::kLong);
  show(out, x.index({keep}));
  show(out, x.index({x.select(1, 0) > 0, Slice(None, 2)}));
  show(out, x.index({Slice(), keep}).contiguous());
  show(out, x.index_select(1, keep).gather(1, lib::zeros({3, 1}, lib::kLong)));
  show(out, x.masked_select(x > 8));
  show(out, lib::nonzero(x[0] > 1).squeeze(1));
  show(out, x.masked_fill(lib::ones({3, 4}, lib::kBool).triu(1), -INFINITY));
  show(out, lib::zeros({2, 3}).scatter_(1, keep.unsqueeze(1), 1));
  x.index_put_({x > 9}, 0);
  x.index_put_({keep, keep}, lib::tensor({-1.F, -2.F}));
  x.index_add_(0, keep, lib::ones({2, 4})).index_copy_(0, keep.slice(0, 1), x.slice(0, 2).clone());
  show(out, x);
}

inline void random_numbers(std::ostream& out) {
  lib::manual_seed(42);
  show(out, lib::rand({2, 2}));
  show(out, lib::randint(0, 10, {3}, lib::kLong));
  show(out, lib::randint(10, {3}, lib::kInt));
  show(out, lib::randperm(5, lib::kLong));
  show(out, lib::randn({3}, lib::kDouble).mul(1000).round());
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
  attempt([&] { x[x[0]]; });
  attempt([&] { x[x[0][0]]; });
  attempt([&] { x[0] = x; });
  attempt([&] { lib::cat({x, x.t()}); });
  attempt([&] { x.mm(x); });
  attempt([&] { lib::from_blob(x.data_ptr(), {6}).resize_({7}); });
}
