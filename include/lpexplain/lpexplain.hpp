#pragma once

#include "lpexplain/bayes.hpp"
#include "lpexplain/bayes_table.hpp"
#include "lpexplain/bench.hpp"
#include "lpexplain/detect.hpp"
#include "lpexplain/devices.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/read.hpp"
#include "lpexplain/report.hpp"
#include "lpexplain/stages.hpp"
