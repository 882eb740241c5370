#pragma once

#include <filesystem>
#include <vector>

#include "properties/search/search.hpp"

namespace stridecheck {

/// Appends the calls that a script makes on the oracle. Says where it stopped, if it did so early.
std::string record_script(const Script& script, Recorder& recorder);

/// Program `i` is the calls that script `i` makes when it runs on the oracle. Every file is read
/// here, so that a mistake in any is reported, as ScriptError, before one runs.
ProgramSource scripted_programs(const std::vector<std::filesystem::path>& files);

}  // namespace stridecheck
