"""Run a command and write its duration (seconds), peak RSS (KB) and exit status to a file."""

import os
import sys
import time

metrics_path, *command = sys.argv[1:]
start_time = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
seconds = time.perf_counter() - start_time
with open(metrics_path, "w") as metrics_file:
    print(seconds, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=metrics_file)
