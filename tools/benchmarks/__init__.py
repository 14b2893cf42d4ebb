"""The benchmark behind tools/benchmark and docs/performance.md.

To time another filter, add a Case to cases.py, and its peers under peers/.
To time a whole command, add a Duel to duels.py.
"""

import os

# The peers read these as they load: one thread each, and no vectors wider than AVX2.
os.environ.update(
    GEGL_THREADS="1",
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
    OPENCV_CPU_DISABLE="AVX512F,AVX512-COMMON,AVX512-SKX,AVX512-CNL,AVX512-CLX,AVX512-ICL",
    OPENCV_IPP="avx2",
)
