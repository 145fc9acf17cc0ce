#pragma once

#include "lpexplain/detect.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
