"""Speed, measured beside yardsticks in the same run. See docs/benchmarks.md."""
