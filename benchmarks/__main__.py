"""Measure every path beside its floor, one after another. Run it on a machine that is doing nothing else."""

import argparse
import subprocess
import sys

# Each with the options that make it a trial of under a minute, whose figures mean little.
PARTS = {
    "files": "--scans 20000",
    "stream": "--scans 40000 --seconds 5",
    "model_burst": "--exceptions 200 --scans 3000",
    "inbox": "--scans 50000 --shipments 20000 --open-orders 500 --requests 20",
    "long_shipment": "--scans 1000",
    "incident": "--parcels 1000",
    "lessons": "",
    "upgrade": "--scans 20000",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--small", action="store_true", help="just show that the benchmarks work")
    options = parser.parse_args()
    failed = False
    for part in options.only or PARTS:
        print(f"\n{part}", flush=True)
        sizes = PARTS[part].split() if options.small else []
        failed |= subprocess.call([sys.executable, "-m", f"benchmarks.{part}", *sizes]) != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
