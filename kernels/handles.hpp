// What a header needs in order to pass a backend on, or to hold its arrays.
#pragma once

namespace sinew {

class Backend;

// Big arrays stay with the backend that made them, behind these handles. A handle must not outlive its backend.
struct StagedMesh {
    virtual ~StagedMesh() = default;
};
struct Solid {
    virtual ~Solid() = default;
};
struct Solution {
    virtual ~Solution() = default;
};
struct Upsampling {
    virtual ~Upsampling() = default;
};

struct PointNetwork;

}  // namespace sinew
