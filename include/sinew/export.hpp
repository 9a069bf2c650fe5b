#pragma once

/// Marks what the shared library exports.
#define SINEW_API __attribute__((visibility("default")))
