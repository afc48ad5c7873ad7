"""One module for each rule of the Snakefile. Its `run` takes the rule’s arguments, as text."""
