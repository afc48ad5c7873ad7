"""One module for each rule. Its `run` takes the output, then the settings and inputs by name."""
