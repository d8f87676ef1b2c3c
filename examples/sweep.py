"""Submits a sweep, waits for it, and prints its results. It needs BERTH_URL and BERTH_TOKEN."""
import json, os, time, urllib.request


def api(route, body=None):
    request = urllib.request.Request(
        os.environ["BERTH_URL"] + "/api/v1" + route,
        data=body and json.dumps(body).encode(),
        headers={"Authorization": "Bearer " + os.environ["BERTH_TOKEN"], "Content-Type": "application/json"})
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)


sweep = api("/jobs", {
    "script": "echo square = $((n * n))",
    "walltime": "5m",
    "parameters": {"n": [2, 3, 4]},
    "results": {"square": {"pattern": r"square = (\S+)"}}})
while not api(f"/jobs/{sweep['id']}")["done"]:
    time.sleep(2)
for row in api(f"/jobs/{sweep['id']}/results")["rows"]:
    print(row["parameters"]["n"], row["results"]["square"], row["state"])
