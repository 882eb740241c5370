// `x.float()` and its kin exist only in Python, where each is `to` with its dtype.
#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "oracle/backends/libtorch_values.hpp"

namespace stridecheck {
namespace {

template <at::ScalarType Dtype>
at::Tensor lower_cast(const Step& step, const TorchTensors& tensors) {
  const auto* format = step.find<MemoryFormat>("memory_format");
  return tensors[*step.find<Ref>("self")].to(
      Dtype, /*non_blocking=*/false, /*copy=*/false,
      format ? std::optional(to_torch(*format)) : std::nullopt);
}

}  // namespace

Lowering cast_lowering_for(const Op& op) {
  using Cast = std::pair<std::string_view, Lowering>;
  static constexpr std::array<Cast, 12> kCasts{{{"bool", lower_cast<at::kBool>},
                                                {"byte", lower_cast<at::kByte>},
                                                {"char", lower_cast<at::kChar>},
                                                {"short", lower_cast<at::kShort>},
                                                {"int", lower_cast<at::kInt>},
                                                {"long", lower_cast<at::kLong>},
                                                {"half", lower_cast<at::kHalf>},
                                                {"bfloat16", lower_cast<at::kBFloat16>},
                                                {"float", lower_cast<at::kFloat>},
                                                {"double", lower_cast<at::kDouble>},
                                                {"cfloat", lower_cast<at::kComplexFloat>},
                                                {"cdouble", lower_cast<at::kComplexDouble>}}};
  const auto* found = std::ranges::find(kCasts, op.name, &Cast::first);
  return found == kCasts.end() ? nullptr : found->second;
}

}  // namespace stridecheck
