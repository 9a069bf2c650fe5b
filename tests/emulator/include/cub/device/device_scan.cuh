#include <cub/stand_ins.cuh>
