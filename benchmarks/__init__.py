"""Speed and memory, as ratios within one run. Each module's `measure()` yields its rows."""
