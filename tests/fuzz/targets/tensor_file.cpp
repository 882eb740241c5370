#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "engine/io/archive.hpp"
#include "strided/io/io.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace stridecheck::fuzz {
namespace {

namespace fs = std::filesystem;
namespace io = strided::io;

struct ScratchFile {
  explicit ScratchFile(std::string_view bytes) {
    // Few changes to a whole archive leave it sound, so a pickle gets a sound one around it.
    if (bytes.starts_with("\x80\x02")) {
      const std::string storage(48, '\1');
      io::Replacement file(path);
      io::write_archive(file, {{"data.pkl", bytes}, {"data/0", storage}, {"data/1", storage}});
      file.commit();
    } else {
      std::ofstream(path, std::ios::binary) << bytes;
    }
  }
  ~ScratchFile() { fs::remove(path); }

  const fs::path path = fs::temp_directory_path() / ("strided-fuzz-" + std::to_string(getpid()));
};

class Inspector {
 public:
  explicit Inspector(uintmax_t file_bytes) : file_bytes_(file_bytes) {}

  void operator()(const strided::Tensor& tensor) const {
    const size_t nbytes = tensor.storage().nbytes();
    expect(nbytes <= file_bytes_, "no storage is larger than the file");
    __int128_t last = tensor.storage_offset();
    expect(last >= 0, "no offset is negative");
    for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
      expect(tensor.size(dim) >= 0 && tensor.stride(dim) >= 0, "no size or stride is negative");
      if (tensor.numel() > 0) last += __int128_t{tensor.size(dim) - 1} * tensor.stride(dim);
    }
    if (tensor.numel() == 0) return;
    expect(last < nbytes / tensor.itemsize(), "every element lies within the storage");
    expect(reinterpret_cast<uintptr_t>(tensor.data_ptr()) %
                   elementSize(toRealValueType(tensor.dtype())) ==
               0,
           "elements are aligned");
    // A mapping that runs past the end of the file faults here.
    static_cast<volatile char*>(tensor.storage().mutable_data())[nbytes - 1] = 0;
  }
  void operator()(const io::Safetensors& file) const {
    for (const auto& [name, tensor] : file.tensors) (*this)(tensor);
  }
  void operator()(const io::Value& value) const {
    if (value.is<strided::Tensor>()) {
      (*this)(value.as<strided::Tensor>());
    } else if (value.is<io::Dict>()) {
      for (const auto& [key, item] : value.as<io::Dict>()) (*this)(item);
    } else if (value.is<io::List>()) {
      for (const io::Value& item : value.as<io::List>()) (*this)(item);
    } else if (value.is<io::Tuple>()) {
      for (const io::Value& item : value.as<io::Tuple>().items) (*this)(item);
    }
  }

 private:
  uintmax_t file_bytes_;
};

template <class Loaded>
bool loads(Loaded (*load)(const fs::path&), const fs::path& path) {
  try {
    const Inspector inspect(fs::file_size(path));
    inspect(load(path));
    return true;
  } catch (const io::FileError& error) {
    expect(std::string_view(error.what()).starts_with("cannot load " + path.string() + ": "),
           "a refusal names the file");
    return false;
  }
}

}  // namespace

bool tensor_file(std::string_view bytes) {
  const ScratchFile file(bytes);
  return loads(io::load_npy, file.path) || loads(io::load_pt, file.path) ||
         loads(io::load_safetensors, file.path);
}

}  // namespace stridecheck::fuzz
