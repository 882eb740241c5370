#include <algorithm>
#include <set>
#include <utility>

#include "oracle/program/elements.hpp"
#include "properties/generators/draw.hpp"
#include "properties/generators/numbers.hpp"
#include "properties/shrink/edits.hpp"

namespace stridecheck {
namespace {

enum class Corner : uint8_t { kFirst, kLast };

/// Keeps a corner of the lists that has `sizes`, which are no larger.
void crop(Data& data, const Ints& sizes, Corner corner = Corner::kFirst) {
  Ints strides(data.sizes.size(), 1);
  for (size_t d = strides.size(); d > 1; --d) strides[d - 2] = strides[d - 1] * data.sizes[d - 1];
  if (product_of(sizes) == 0) return;
  int64_t offset = 0;
  for (size_t d = 0; corner == Corner::kLast && d < sizes.size(); ++d)
    offset += (data.sizes[d] - sizes[d]) * strides[d];
  std::vector<Number> items;
  for (const int64_t cell : cells_of(sizes, strides, offset)) items.push_back(data.items[cell]);
  data = {sizes, std::move(items)};
}

/// Drops `dim` from every argument of a step that has one item for each of `rank` dims, and
/// renumbers the dims that the step names.
void drop_dim(Step& step, int64_t rank, int64_t dim) {
  const auto renumber = [&](int64_t& named) {
    if (named < 0 && named >= -rank) named += rank;
    if (named > dim || (named == dim && dim == rank - 1 && dim > 0)) --named;
  };
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    Value& argument = step.arguments[i];
    const bool names_dims = roles_of(*step.op)[i]->meaning == Role::Meaning::kDims;
    if (auto* named = std::get_if<int64_t>(&argument); named && names_dims) {
      renumber(*named);
    } else if (auto* items = std::get_if<Ints>(&argument); items && names_dims) {
      std::erase_if(*items, [&](int64_t item) { return item == dim || item == dim - rank; });
      std::ranges::for_each(*items, renumber);
    } else if (items && std::ssize(*items) == rank) {
      items->erase(items->begin() + dim);
    } else if (auto* subscript = std::get_if<Subscript>(&argument)) {
      if (dim < std::ssize(*subscript)) subscript->erase(subscript->begin() + dim);
    } else if (auto* data = std::get_if<Data>(&argument)) {
      if (std::ssize(data->sizes) != rank || data->items.empty()) continue;
      Ints sizes = data->sizes;
      sizes[dim] = 1;
      crop(*data, sizes);
      data->sizes.erase(data->sizes.begin() + dim);
    }
  }
}

/// Where a permutation sends the input's `dim`, so that later steps drop the same one.
int64_t follow(const Step& step, int64_t rank, int64_t dim) {
  const Ints* order = step.op->name == "permute" ? step.find<Ints>("dims") : nullptr;
  for (int64_t i = 0; order && std::ssize(*order) == rank && i < rank; ++i) {
    if ((*order)[i] == dim || (*order)[i] == dim - rank) return i;
  }
  return dim;
}

void replace_size(Step& step, int64_t from, int64_t to, Corner corner) {
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    if (roles_of(*step.op)[i]->meaning == Role::Meaning::kDims) continue;
    if (auto* items = std::get_if<Ints>(&step.arguments[i])) std::ranges::replace(*items, from, to);
    if (auto* data = std::get_if<Data>(&step.arguments[i])) {
      Ints sizes = data->sizes;
      std::ranges::replace(sizes, from, to);
      crop(*data, sizes, corner);
    }
  }
}

/// Makes each `arange(n)` as long as the shape that it is viewed in.
void refit_ranges(Program& program) {
  for (const Step& step : program) {
    const Ints* sizes = step.op->overload == "view" ? step.find<Ints>("size") : nullptr;
    if (!sizes || std::ranges::any_of(*sizes, [](int64_t size) { return size < 0; })) continue;
    Step* source = &program[step.find<Ref>("self")->step];
    if (source->op->name == "to") source = &program[source->find<Ref>("self")->step];
    if (source->op->overload == "arange") source->arguments.front() = Number(product_of(*sizes));
  }
}

/// Where the values matter, the one that does may come last.
std::vector<Corner> corners_to_keep(const Program& program) {
  const bool has_particular_values = std::ranges::any_of(program, [](const Step& step) {
    const Data* data = step.find<Data>("data");
    return data && *data != counting_data(data->sizes);
  });
  if (!has_particular_values) return {Corner::kFirst};
  return {Corner::kFirst, Corner::kLast};
}

}  // namespace

void add_shape_edits(const Original& original, Edits& edits) {
  std::set<int64_t, std::greater<>> ranks;
  std::set<int64_t, std::greater<>> sizes;
  for (int32_t index = 0; index < std::ssize(original.program); ++index) {
    const Step& step = original.program[index];
    const Ints* shape = step.find<Ints>("size");
    if (const Data* data = step.find<Data>("data")) shape = &data->sizes;
    if (!shape) continue;
    ranks.insert(std::ssize(*shape));
    sizes.insert(shape->begin(), shape->end());
  }
  for (const int64_t rank : ranks) {
    for (int64_t first = 0; first < rank; ++first) {
      edits.emplace_back([=](Program& program) {
        int64_t dim = first;
        for (Step& step : program)
          drop_dim(step, rank, std::exchange(dim, follow(step, rank, dim)));
        refit_ranges(program);
      });
    }
  }
  const std::vector<Corner> corners = corners_to_keep(original.program);
  for (const int64_t from : sizes) {
    for (const int64_t to : simpler_ints(from)) {
      if (to < 0 || to >= from) continue;
      for (const Corner corner : corners) {
        edits.emplace_back([=](Program& program) {
          for (Step& step : program) replace_size(step, from, to, corner);
          refit_ranges(program);
        });
      }
    }
  }
  for (size_t index = 0; index < original.program.size(); ++index) {
    const Step& step = original.program[index];
    const Data* data = step.find<Data>("data");
    const Ints* shape = data ? &data->sizes : step.find<Ints>("size");
    for (size_t d = 0; shape && d < shape->size(); ++d) {
      for (const int64_t size : simpler_ints((*shape)[d])) {
        if (size < 0) continue;
        Ints smaller = *shape;
        smaller[d] = size;
        for (const Corner corner : std::span(corners).first(data ? corners.size() : 1)) {
          edits.emplace_back([index, smaller, corner](Program& program) {
            Step& edited = program[index];
            if (auto* lists = std::get_if<Data>(&edited.arguments.front()))
              return crop(*lists, smaller, corner);
            edited.arguments[*edited.op->find_param("size")] = smaller;
            refit_ranges(program);
          });
        }
      }
    }
  }
}

}  // namespace stridecheck
