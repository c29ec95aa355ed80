"""Local document classification, clustering and cluster naming."""

import os

# numpy reads this on first import. Under CPU contention OpenBLAS threads spin-wait for each other,
# which is several times slower than a single thread.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
