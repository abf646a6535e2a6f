"""A process's resident memory in bytes, as Linux reports it."""

from pathlib import Path


def _status(pid: int, field: str) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return 1024 * int(dict(line.split(":", 1) for line in lines)[field].split()[0])


def resident(pid: int) -> int:
    return _status(pid, "VmRSS")


def peak_resident(pid: int) -> int:
    """The kernel's own high-water mark, which misses no spike between samples."""
    return _status(pid, "VmHWM")
