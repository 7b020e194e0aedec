"""Evaluates the streams that docs/accuracy.md lists, prints its table afresh, and fails if the page no longer holds.

Usage: python3 .ci/accuracy.py FOLDER_OF_CSV_FILES [STREAM ...]
"""

import json
import math
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Another vector width rounds differently, which can send the tuner another way.
LEEWAY = 1.12
LEEWAY_IN_ERROR_RATE = 0.002
COVERAGE = (0.87, 0.93)


@dataclass(frozen=True)
class Stream:
    name: str
    metric: str
    published: float
    best_online: float
    batch_refit: float


def number(cell: str) -> float:
    return float(cell.replace(",", ""))


def published_streams() -> list[Stream]:
    lines = (ROOT / "docs/accuracy.md").read_text(encoding="utf-8").splitlines()
    rows = [line.split("|")[1:] for line in lines if re.match(r"\| \w+ \| (RMSE|error rate) \|", line)]
    return [Stream(row[0].strip(), row[1].strip(), number(row[2]), number(row[3]), number(row[4])) for row in rows]


def evaluate(stream: Stream) -> dict[str, float]:
    file = Path(sys.argv[1]) / f"{stream.name}.csv"
    task = [] if stream.metric == "RMSE" else ["--task", "classification"]
    command = [str(ROOT / "bin/gramline"), "evaluate", str(file), "--skip", "1000", "--json", *task]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def shown(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def main() -> None:
    published = {stream.name: stream for stream in published_streams()}
    streams = [published[name] for name in sys.argv[2:] or published]
    failures = [] if streams else ["the page has no table"]
    log_ratios = []
    with ThreadPoolExecutor(2) as pool:
        for stream, result in zip(streams, pool.map(evaluate, streams)):
            regression = stream.metric == "RMSE"
            error = result["rmse" if regression else "errorRate"]
            coverage = f"{result['coverage']:.1%}" if regression else ""
            ratio = error / stream.best_online
            log_ratios.append(math.log(ratio))
            cells = [stream.name, stream.metric, *map(shown, [error, stream.best_online, stream.batch_refit])]
            print("|", " | ".join([*cells, f"{ratio:.{2 if ratio >= 0.1 else 3}f}", coverage]), "|", flush=True)
            if error > LEEWAY * stream.published + (0 if regression else LEEWAY_IN_ERROR_RATE):
                failures.append(f"{stream.name} is worse than the published {stream.published}")
            if error >= min(stream.best_online, stream.batch_refit):
                failures.append(f"{stream.name} is not ahead of its peers")
            if regression and not COVERAGE[0] <= result["coverage"] <= COVERAGE[1]:
                failures.append(f"{stream.name}'s 90% intervals cover {coverage}")
    if failures:
        sys.exit("\n".join(failures))
    print(f"Geometric mean of the ratios: {math.exp(sum(log_ratios) / len(log_ratios)):.2f}")


if __name__ == "__main__":
    main()
