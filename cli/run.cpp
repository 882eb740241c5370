#include "cli/command.hpp"
namespace stridecheck::cli {
Command run_command() { return {"run"}; }
}  // namespace stridecheck::cli
