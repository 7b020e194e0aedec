"""Has a real Prometheus scrape the demo at HTTP_URL, and checks that every query of the dashboard and the alerts has data."""

import json
import math
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEPLOY = ROOT / "deploy"
DEMO = os.environ["HTTP_URL"]
PATIENCE_SECONDS = 60
VARIABLES = {"$job": "gramline", "$model": ".*", "$__rate_interval": "1m"}
PREDICTION = json.dumps({"model": "demo", "rows": [{"features": {"temp": 21.5, "hour": 5, "city": "Oslo"}}]}).encode()
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url: str, body: bytes | None = None) -> str:
    with DIRECT.open(url, body, timeout=30) as response:
        return response.read().decode()


def start_prometheus(folder: Path) -> tuple[subprocess.Popen[bytes], str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    job = {"job_name": "gramline", "static_configs": [{"targets": [DEMO.removeprefix("http://")]}]}
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(DEPLOY / "prometheus/alerts.yml")],
        "scrape_configs": [job],
    }
    (folder / "prometheus.yml").write_text(json.dumps(config), encoding="utf-8")
    options = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data", "--log.level=error"]
    return subprocess.Popen(["prometheus", *options, f"--web.listen-address={address}"]), f"http://{address}/api/v1"


def dashboard_queries() -> list[str]:
    dashboard = json.loads((DEPLOY / "grafana/dashboards/gramline.json").read_text(encoding="utf-8"))
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", [])]
    choices = [variable["query"] for variable in dashboard["templating"]["list"] if variable["type"] == "query"]
    queries += [re.sub(r"label_values\((.*), (\w+)\)", r"count by (\2) (\1)", choice) for choice in choices]
    return [re.sub(r"\$\w+", lambda variable: VARIABLES[variable[0]], query) for query in queries]


def alert_queries(api: str) -> list[str]:
    """A healthy demo raises no alert, so each threshold is left out, and each side of an `or` stands alone."""
    groups = json.loads(fetch(api + "/rules"))["data"]["groups"]
    rules = [re.sub(r" (>|<|==) [\d.e+]+", "", rule["query"]) for group in groups for rule in group["rules"]]
    return [side for rule in rules for side in rule.split(" or ")]


def has_data(api: str, query: str) -> bool:
    series = json.loads(fetch(api + "/query?" + urllib.parse.urlencode({"query": query})))["data"]["result"]
    return any(math.isfinite(float(one["value"][1])) for one in series)


def check_queries(api: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        fetch(DEMO + "/v1/predict", PREDICTION)
        time.sleep(0.5)
        try:
            panels, alerts = dashboard_queries(), alert_queries(api)
            missing = [query for query in panels + alerts if not has_data(api, query)]
            if panels and alerts and not missing:
                print(f"{len(panels)} queries of the dashboard and {len(alerts)} of the alerts return data.")
                return
        except OSError as error:
            missing = [f"any query: {error}"]
        if time.monotonic() > deadline:
            sys.exit("No data for\n" + "\n".join(missing))


def check_series() -> None:
    """The libraries' series keep their usual names, a few of which break Prometheus's rules."""
    own = "".join(re.findall(r"^(?:# \w+ )?gramline_.*\n", fetch(DEMO + "/metrics"), re.MULTILINE))
    subprocess.run(["promtool", "check", "metrics"], input=own, text=True, check=True)
    page = (ROOT / "docs/metrics.md").read_text(encoding="utf-8")
    names = re.findall(r"^# TYPE (\w+)", own, re.MULTILINE)
    if undocumented := [name for name in names if f"`{name}`" not in page]:
        sys.exit(f"docs/metrics.md lacks {undocumented}")


def main() -> None:
    subprocess.run(["promtool", "check", "config", "--syntax-only", DEPLOY / "prometheus/prometheus.yml"], check=True)
    subprocess.run(["promtool", "test", "rules", DEPLOY / "prometheus/alerts.test.yml"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        prometheus, api = start_prometheus(Path(folder))
        try:
            check_queries(api)
        finally:
            prometheus.terminate()
            prometheus.wait()
    check_series()


if __name__ == "__main__":
    main()
