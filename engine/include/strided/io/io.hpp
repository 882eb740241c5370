#pragma once

#include "strided/io/npy.hpp"
#include "strided/io/pt.hpp"
#include "strided/io/safetensors.hpp"
