#include "plan/layers.hpp"

#include <span>
#include <utility>

namespace strided::plan {
namespace {

Ranks exactly(size_t axes) { return Ranks().set(axes - 1); }
Ranks at_least(size_t axes) { return Ranks().set() << (std::max<size_t>(axes, 1) - 1); }

/// An upper bound beyond 64 bits is no bound.
Range bounded(Wide least, Wide most) {
  return {static_cast<int64_t>(std::max<Wide>(least, 1)),
          static_cast<int64_t>(std::clamp<Wide>(most, 0, kInt64Max))};
}

/// One layer's rule, between one candidate on each side.
struct Relation {
  const Layer& layer;
  Candidate& input;
  Candidate& output;
  std::string* why;

  template <class... Parts>
  bool conflict(fmt::format_string<const Parts&...> cause, const Parts&... parts) const {
    if (why) *why = fmt::format(cause, parts...);
    return false;
  }

  bool give(std::string_view name, std::optional<int64_t> value, size_t axis) const {
    return !value || output.extents[axis].narrow(Range::exactly(*value)) ||
           conflict("{} is {}, but axis {} of its output must be {}, as in {}", name, *value,
                    axis + 1, output.extents[axis], output);
  }

  bool carry(size_t from, size_t to) const {
    return (output.extents[to].narrow(input.extents[from]) &&
            input.extents[from].narrow(output.extents[to])) ||
           conflict("axis {} of its input {} becomes axis {} of its output {}, but {} is not {}",
                    from + 1, input, to + 1, output, input.extents[from], output.extents[to]);
  }

  /// Makes `side` hold `count` elements. `holder` is the other side, which has that many.
  bool fit(Candidate& side, int64_t count, const Candidate& holder) const {
    const auto mismatch = [&](std::string_view fault, auto number) {
      const bool is_output = &side == &output;
      return conflict("its {} {} has {} elements an example, but its {} {} {} {}",
                      is_output ? "input" : "output", holder, count, is_output ? "output" : "input",
                      side, fault, number);
    };
    const auto known = static_cast<int64_t>(side.known_product());
    const size_t unknown = side.unknown_axes();
    const int64_t held = unknown == 0 ? known : side.count.value_or(count);
    if (held != count) return mismatch("has", held);
    if (count % known != 0) return mismatch("has a multiple of", known);
    const int64_t rest = count / known;
    Range possible{known, known};
    for (const Range& extent : std::span(side.extents).first(side.axes)) {
      if (extent.is_known()) continue;
      possible = {saturating_product(possible.least, extent.least),
                  saturating_product(possible.most, extent.most)};
    }
    if (count < possible.least) return mismatch("has at least", possible.least);
    if (count > possible.most) return mismatch("has at most", possible.most);
    side.count = count;
    if (unknown > 1 && rest > 1) return true;
    for (Range& extent : std::span(side.extents).first(side.axes)) {
      if (!extent.is_known()) extent = Range::exactly(rest);
    }
    return true;
  }

  bool keep_count() const {
    for (const Candidate* side : {&input, &output}) {
      if (side->known_product() <= kInt64Max) continue;
      return conflict("{} has so many elements that their count overflows 64 bits", *side);
    }
    for (const auto& [from, to] : {std::pair(&input, &output), std::pair(&output, &input)}) {
      if (!from->count && from->unknown_axes() > 0) continue;
      // A count that came from further away must fit the side that carries it, too.
      const int64_t count = from->count.value_or(static_cast<int64_t>(from->known_product()));
      return fit(*to, count, *from) && fit(*from, count, *to);
    }
    return true;
  }

  bool operator()(const Reshape& reshape) const {
    for (size_t axis = 0; axis < std::min(reshape.leading.size(), output.axes); ++axis) {
      if (!give("the value given", reshape.leading[axis], axis)) return false;
    }
    return keep_count();
  }

  bool operator()(const Flatten& /*flatten*/) const { return keep_count(); }

  bool operator()(const Linear& linear) const {
    return give("out_features", linear.out_features, output.axes - 1) &&
           (output.axes == 1 || carry(0, 0));
  }

  bool divides_channels(int64_t groups, const Candidate& side, std::string_view name) const {
    const Range channels = side.extents[0];
    return !channels.is_known() || channels.least % groups == 0 ||
           conflict("groups={} does not divide the {} channels of its {} {}", groups, channels,
                    name, side);
  }

  /// `out = (in - shortest) / stride + 1`, where `shortest` is the least input that a kernel fits.
  bool slide(const Conv& conv, size_t spatial) const {
    Range& in = input.extents[spatial + 1];
    Range& out = output.extents[spatial + 1];
    const Wide stride = conv.stride[spatial];
    const int64_t span = conv.dilation[spatial] * (conv.kernel_size[spatial] - 1) + 1;
    const int64_t shortest = span - 2 * conv.padding[spatial];
    if (in.most < shortest) {
      return conflict("the kernel spans {}, but axis {} of its input {} is only {} with padding",
                      span, spatial + 2, input, in.most + 2 * conv.padding[spatial]);
    }
    const auto forward = [&](Wide extent) { return (extent - shortest) / stride + 1; };
    const auto backward = [&](Wide extent) { return (extent - 1) * stride + shortest; };
    const Wide least = forward(std::max(in.least, shortest));
    if (least > kInt64Max || backward(out.least) > kInt64Max) {
      return conflict("axis {} overflows 64 bits between {} and {}", spatial + 2, input, output);
    }
    const Range made = bounded(least, in.is_bounded() ? forward(in.most) : kInt64Max);
    if (!out.narrow(made)) {
      return conflict("axis {} of its input {} gives {}, but its output {} needs {}", spatial + 2,
                      input, made, output, out);
    }
    return in.narrow(bounded(backward(out.least),
                             out.is_bounded() ? backward(Wide{out.most} + 1) - 1 : kInt64Max));
  }

  bool operator()(const Conv& conv) const {
    return give("out_channels", conv.out_channels, 0) &&
           divides_channels(conv.groups, input, "input") &&
           divides_channels(conv.groups, output, "output") && slide(conv, 0) && slide(conv, 1);
  }

  /// Transpose and Permute.
  bool operator()(const auto& /*reorder*/) const {
    const std::array<size_t, kMostAxes> sources = source_axes(layer);
    for (size_t axis = 0; axis < output.axes; ++axis) {
      if (!carry(sources[axis], axis)) return false;
    }
    if (!output.count) output.count = input.count;
    if (!input.count) input.count = output.count;
    return input.count == output.count ||
           conflict("its input has {} elements an example, but its output has {}", *input.count,
                    *output.count);
  }
};

}  // namespace

Ranks output_ranks(const Layer& layer) {
  if (const auto* reshape = std::get_if<Reshape>(&layer)) {
    const size_t given = reshape->leading.size();
    return given >= 3 ? exactly(given) : at_least(given);
  }
  if (const auto* swap = std::get_if<Transpose>(&layer))
    return at_least(std::max(swap->a, swap->b));
  if (const auto* permute = std::get_if<Permute>(&layer)) return exactly(permute->axes.size());
  if (std::holds_alternative<Linear>(layer)) return exactly(1) | exactly(2);
  return exactly(std::holds_alternative<Conv>(layer) ? 3 : 1);
}

std::array<size_t, kMostAxes> source_axes(const Layer& layer) {
  std::array<size_t, kMostAxes> sources{0, 1, 2, 3};
  if (const auto* swap = std::get_if<Transpose>(&layer)) {
    std::swap(sources[swap->a - 1], sources[swap->b - 1]);
  } else {
    std::ranges::transform(std::get<Permute>(layer).axes, sources.begin(),
                           [](int64_t axis) { return axis - 1; });
  }
  return sources;
}

bool relate(const Layer& layer, Candidate& input, Candidate& output, std::string* why) {
  return std::visit(Relation{layer, input, output, why}, layer);
}

}  // namespace strided::plan
