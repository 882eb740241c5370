#pragma once

#include "strided/accessor.hpp"
#include "strided/error.hpp"
#include "strided/ops/borrow.hpp"
#include "strided/ops/elementwise.hpp"
#include "strided/ops/factories.hpp"
#include "strided/ops/views.hpp"
#include "strided/print.hpp"
#include "strided/promotion.hpp"
#include "strided/tensor.hpp"
#include "strided/tensor_index.hpp"
#include "strided/threads.hpp"
