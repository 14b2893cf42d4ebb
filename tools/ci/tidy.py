"""Runs clang-tidy once on each of the project's C files in a build folder.

A vector source is built for several instruction sets, and is checked as AVX2.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main() -> int:
    build = Path(sys.argv[1])
    commands = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        is_ours = entry["file"].startswith("../") and entry["file"].endswith(".c")
        if is_ours and (entry["file"] not in commands or "LS_ISA=avx2" in entry["command"]):
            # Clang refuses gcc's flags for scheduling.
            command = re.sub(r" -fsched\S*", "", entry["command"])
            commands[entry["file"]] = entry | {"command": command}

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))

        def passes(file: str) -> bool:
            command = ["clang-tidy", "--quiet", "-p", folder, str(build / file)]
            result = subprocess.run(command, capture_output=True, text=True)
            if result.returncode != 0:
                print(result.stdout, result.stderr)
            return result.returncode == 0

        return 0 if all(list(pool.map(passes, commands))) else 1


if __name__ == "__main__":
    sys.exit(main())
